import { z } from 'zod';
import { pageSchema } from '../../../platform/paging';
import { cancelReplay } from '../../../replays/cancel-replay';
import { getReplay, listReplays, listReplaysInput } from '../../../replays/read-replays';
import { replayInput, replaySchema } from '../../../replays/replay';
import { previewReplay, startReplay } from '../../../replays/start-replay';
import { operation, type Operation } from '../operation';

export const replayOperations: Operation[] = [
  operation({
    name: 'startReplay',
    summary: 'Act on all that matches a filter, in the background',
    method: 'POST',
    path: '/replays',
    input: replayInput,
    status: 202,
    output: replaySchema,
    run: ({ tenant, input }) => startReplay(tenant, input),
  }),
  operation({
    name: 'previewReplay',
    summary: 'Count what a replay would act on',
    method: 'POST',
    path: '/replays/preview',
    input: replayInput,
    output: z.object({
      total: z.int(),
      isExact: z.boolean().describe('False if there was too much to look through: there may be more.'),
    }),
    run: ({ tenant, input }) => previewReplay(tenant, input),
  }),
  operation({
    name: 'listReplays',
    summary: 'List replays',
    method: 'GET',
    path: '/replays',
    input: listReplaysInput,
    output: pageSchema(replaySchema),
    run: ({ tenant, input }) => listReplays(tenant, input),
  }),
  operation({
    name: 'getReplay',
    summary: "Read a replay's progress and results",
    method: 'GET',
    path: '/replays/:id',
    output: replaySchema,
    run: ({ tenant, id }) => getReplay(tenant, id),
  }),
  operation({
    name: 'cancelReplay',
    summary: 'Cancel a replay',
    method: 'POST',
    path: '/replays/:id/cancel',
    output: replaySchema,
    run: ({ tenant, id }) => cancelReplay(tenant, id),
  }),
];
