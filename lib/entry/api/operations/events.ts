import { curlSchema, eventAsCurl, eventAsCurlInput } from '../../../exports/event-as-curl';
import { releaseEvent, sendEventInput, sendEvent } from '../../../routing/release-events';
import { eventDetailSchema } from '../../../events/event';
import { getEvent, getEventBody } from '../../../events/get-event';
import { listEvents, listEventsInput, loggedEventSchema } from '../../../logs/list-events';
import { selectionInput, selectionResultSchema } from '../../../platform/each-selected';
import { deleteEvent, deleteSelectedEvents } from '../../../retention/delete-event';
import { logPageSchema } from '../../../logs/read-log';
import { exportEvents, exportEventsInput } from '../../../exports/export-events';
import { download, downloadFile } from '../download';
import { operation, type Operation } from '../operation';

export const eventOperations: Operation[] = [
  operation({
    name: 'listEvents',
    summary: 'List events',
    method: 'GET',
    path: '/events',
    input: listEventsInput,
    output: logPageSchema(loggedEventSchema),
    run: ({ tenant, input }) => listEvents(tenant, input),
  }),
  operation({
    name: 'exportEvents',
    summary: 'Download all the events that match a filter, as CSV or as JSON Lines with bodies',
    method: 'GET',
    path: '/events/export',
    input: exportEventsInput,
    run: ({ tenant, input }) => downloadFile(exportEvents(tenant, input)),
  }),
  operation({
    name: 'getEvent',
    summary: 'Read an event with its headers',
    method: 'GET',
    path: '/events/:id',
    output: eventDetailSchema,
    run: ({ tenant, id }) => getEvent(tenant, id),
  }),
  operation({
    name: 'deleteEvent',
    summary: 'Erase an event with its body, deliveries and attempts',
    method: 'DELETE',
    path: '/events/:id',
    status: 204,
    run: ({ tenant, id }) => deleteEvent(tenant, id),
  }),
  operation({
    name: 'deleteSelectedEvents',
    summary: 'Erase up to 250 events',
    method: 'POST',
    path: '/events/delete',
    input: selectionInput,
    output: selectionResultSchema,
    run: ({ tenant, input }) => deleteSelectedEvents(tenant, input),
  }),
  operation({
    name: 'getEventBody',
    summary: "Download an event's exact bytes",
    method: 'GET',
    path: '/events/:id/body',
    run: async ({ tenant, id }) => download(await getEventBody(tenant, id), id),
  }),
  operation({
    name: 'getEventAsCurl',
    summary: 'Write a curl command that posts an event',
    method: 'POST',
    path: '/events/:id/curl',
    input: eventAsCurlInput,
    output: curlSchema,
    run: ({ tenant, id, input }) => eventAsCurl(tenant, id, input),
  }),
  operation({
    name: 'releaseEvent',
    summary: "Send a held or unrouted event to its source's endpoints",
    method: 'POST',
    path: '/events/:id/release',
    status: 202,
    output: eventDetailSchema,
    run: ({ tenant, id }) => releaseEvent(tenant, id),
  }),
  operation({
    name: 'sendEvent',
    summary: 'Send an event to an endpoint that has not had it',
    method: 'POST',
    path: '/events/:id/send',
    input: sendEventInput,
    status: 202,
    output: eventDetailSchema,
    run: ({ tenant, id, input }) => sendEvent(tenant, id, input),
  }),
];
