import { z } from 'zod';
import {
  alertSettingsSchema,
  getAlertSettings,
  ownerMailInput,
  setAllowedSilence,
  setOwnerMail,
  silenceInput,
} from '../../../alerts/alert-settings';
import { channelSchema, createChannelInput, updateChannelInput } from '../../../alerts/channel';
import {
  createChannel,
  deleteChannel,
  listChannels,
  revealChannelSecret,
  testChannel,
  updateChannel,
} from '../../../alerts/channels';
import { listAlerts, listAlertsInput, listedAlertSchema } from '../../../alerts/list-alerts';
import { pageSchema } from '../../../platform/paging';
import { operation, type Operation } from '../operation';

export const alertOperations: Operation[] = [
  operation({
    name: 'listAlerts',
    summary: 'List alerts',
    method: 'GET',
    path: '/alerts',
    input: listAlertsInput,
    output: pageSchema(listedAlertSchema),
    run: ({ tenant, input }) => listAlerts(tenant, input),
  }),
  operation({
    name: 'getAlertSettings',
    summary: 'Read which alerts owners get, and how long sources may be silent',
    method: 'GET',
    path: '/alerts/settings',
    output: alertSettingsSchema,
    run: ({ tenant }) => getAlertSettings(tenant),
  }),
  operation({
    name: 'setOwnerMail',
    summary: "Choose which alerts owners get by mail, with an owner's key",
    method: 'PATCH',
    path: '/alerts/settings',
    input: ownerMailInput,
    output: alertSettingsSchema,
    run: ({ tenant, input }) => setOwnerMail(tenant, input),
  }),
  operation({
    name: 'setAllowedSilence',
    summary: 'Set how long a source may be silent before an alert',
    method: 'PATCH',
    path: '/sources/:id/allowed-silence',
    input: silenceInput,
    output: alertSettingsSchema,
    run: ({ tenant, id, input }) => setAllowedSilence(tenant, id, input),
  }),
  operation({
    name: 'createChannel',
    summary: 'Add a webhook or a member to tell of alerts',
    method: 'POST',
    path: '/alert-channels',
    input: createChannelInput,
    status: 201,
    output: channelSchema.extend({ secret: z.string().nullable() }),
    run: ({ tenant, input }) => createChannel(tenant, input),
  }),
  operation({
    name: 'listChannels',
    summary: 'List alert channels',
    method: 'GET',
    path: '/alert-channels',
    output: pageSchema(channelSchema),
    run: ({ tenant }) => listChannels(tenant),
  }),
  operation({
    name: 'updateChannel',
    summary: 'Rename a channel, or choose which alerts it gets',
    method: 'PATCH',
    path: '/alert-channels/:id',
    input: updateChannelInput,
    output: channelSchema,
    run: ({ tenant, id, input }) => updateChannel(tenant, id, input),
  }),
  operation({
    name: 'revealChannelSecret',
    summary: "Reveal a webhook channel's secret",
    method: 'GET',
    path: '/alert-channels/:id/secret',
    output: z.object({ secret: z.string() }),
    run: ({ tenant, id }) => revealChannelSecret(tenant, id),
  }),
  operation({
    name: 'testChannel',
    summary: 'Send a test alert',
    method: 'POST',
    path: '/alert-channels/:id/test',
    status: 204,
    run: ({ tenant, id }) => testChannel(tenant, id),
  }),
  operation({
    name: 'deleteChannel',
    summary: 'Delete an alert channel',
    method: 'DELETE',
    path: '/alert-channels/:id',
    status: 204,
    run: ({ tenant, id }) => deleteChannel(tenant, id),
  }),
];
