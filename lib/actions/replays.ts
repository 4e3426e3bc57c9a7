'use server';

import type { z } from 'zod';
import { cancelReplay } from '../replays/cancel-replay';
import type { replayInput } from '../replays/replay';
import { previewReplay, startReplay } from '../replays/start-replay';
import { action } from './action';

/** The filter comes as a query string, and the selection as ids with spaces between them. */
function requestIn(text: (name: string) => string): z.input<typeof replayInput> {
  const filter = {
    ...Object.fromEntries(new URLSearchParams(text('filter'))),
    ...(text('ids') && { ids: text('ids').split(' ') }),
  };
  const target = text('kind') === 'send' && {
    endpointId: text('endpointId'),
    ignoreFilters: Boolean(text('ignoreFilters')),
  };
  return { action: text('kind'), filter, ...target } as z.input<typeof replayInput>;
}

export const previewReplayAction = action(async (tenant, { text }) => ({
  count: await previewReplay(tenant, requestIn(text)),
}));

export const startReplayAction = action(async (tenant, { text, t }) => {
  await startReplay(tenant, requestIn(text));
  return { message: t('replayStarted') };
});

export const cancelReplayAction = action(async (tenant, { id, t }) => {
  const { status } = await cancelReplay(tenant, id());
  return { message: t(status === 'cancelled' ? 'replayCancelled' : 'replayWasDone') };
});
