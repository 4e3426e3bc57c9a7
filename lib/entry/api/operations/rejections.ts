import { z } from 'zod';
import {
  getRejection,
  getRejectionBody,
  listRejections,
  listRejectionsInput,
} from '../../../rejections/read-rejections';
import { sendRejectionOn, sendSelectedRejectionsOn } from '../../../ingest/recover-rejections';
import { recheckCountsSchema } from '../../../rechecks/recheck';
import { recheckRejections } from '../../../rechecks/recheck-rejections';
import {
  dismissGap,
  dismissRejection,
  dismissRejections,
  dismissRejectionsInput,
  dismissSelectedRejections,
} from '../../../rejections/dismiss';
import { gapSchema } from '../../../rejections/gap';
import { listGaps, listGapsInput } from '../../../rejections/read-gaps';
import { rejectionDetailSchema, rejectionSchema } from '../../../rejections/rejection';
import { selectionInput, selectionResultSchema } from '../../../platform/each-selected';
import { pageSchema } from '../../../platform/paging';
import { download } from '../download';
import { operation, type Operation } from '../operation';

export const rejectionOperations: Operation[] = [
  operation({
    name: 'listRejections',
    summary: 'List refused requests',
    method: 'GET',
    path: '/rejections',
    input: listRejectionsInput,
    output: pageSchema(rejectionSchema),
    run: ({ tenant, input }) => listRejections(tenant, input),
  }),
  operation({
    name: 'getRejection',
    summary: 'Read a rejection with its headers',
    method: 'GET',
    path: '/rejections/:id',
    output: rejectionDetailSchema,
    run: ({ tenant, id }) => getRejection(tenant, id),
  }),
  operation({
    name: 'getRejectionBody',
    summary: "Download a rejection's exact bytes",
    method: 'GET',
    path: '/rejections/:id/body',
    run: async ({ tenant, id }) => download(await getRejectionBody(tenant, id), id),
  }),
  operation({
    name: 'sendRejectionOn',
    summary: 'Make an event of a correctly signed rejection',
    method: 'POST',
    path: '/rejections/:id/send',
    status: 202,
    output: z.object({ eventId: z.string() }),
    run: ({ tenant, id }) => sendRejectionOn(tenant, id),
  }),
  operation({
    name: 'dismissRejection',
    summary: 'Delete a rejection',
    method: 'DELETE',
    path: '/rejections/:id',
    status: 204,
    run: ({ tenant, id }) => dismissRejection(tenant, id),
  }),
  operation({
    name: 'sendSelectedRejectionsOn',
    summary: 'Make events of up to 250 correctly signed rejections',
    method: 'POST',
    path: '/rejections/send',
    input: selectionInput,
    status: 202,
    output: selectionResultSchema.extend({ eventIds: z.array(z.string()) }),
    run: ({ tenant, input }) => sendSelectedRejectionsOn(tenant, input),
  }),
  operation({
    name: 'dismissSelectedRejections',
    summary: 'Delete up to 250 rejections',
    method: 'POST',
    path: '/rejections/delete',
    input: selectionInput,
    output: selectionResultSchema,
    run: ({ tenant, input }) => dismissSelectedRejections(tenant, input),
  }),
  operation({
    name: 'dismissRejections',
    summary: "Delete all of a source's rejections of one reason",
    method: 'POST',
    path: '/rejections/dismiss',
    input: dismissRejectionsInput,
    output: z.object({ dismissed: z.int() }),
    run: ({ tenant, input }) => dismissRejections(tenant, input),
  }),
  operation({
    name: 'recheckRejections',
    summary: "Check a source's rejections against its current secret, and take in those that were over a limit",
    method: 'POST',
    path: '/sources/:id/recheck-rejections',
    output: recheckCountsSchema,
    run: ({ tenant, id }) => recheckRejections(tenant, id),
  }),
  operation({
    name: 'listGaps',
    summary: 'List the times at which requests could not be kept',
    method: 'GET',
    path: '/gaps',
    input: listGapsInput,
    output: pageSchema(gapSchema),
    run: ({ tenant, input }) => listGaps(tenant, input),
  }),
  operation({
    name: 'dismissGap',
    summary: 'Dismiss a gap',
    method: 'DELETE',
    path: '/gaps/:id',
    status: 204,
    run: ({ tenant, id }) => dismissGap(tenant, id),
  }),
];
