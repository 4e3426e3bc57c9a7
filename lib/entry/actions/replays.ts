'use server';

import type { z } from 'zod';
import { parseDuration } from '../../platform/duration';
import { cancelReplay } from '../../replays/cancel-replay';
import type { replayInput } from '../../replays/replay';
import { previewReplay, startReplay } from '../../replays/start-replay';
import { action } from './action';

/** A chosen time that was left empty is passed on to be refused, since without it the replay would take everything. */
function startOf(period: string, chosen: string): { from?: string } {
  if (period === 'chosen') return { from: chosen };
  const age = parseDuration(period);
  return age ? { from: new Date(Date.now() - age).toISOString() } : {};
}

/** The filter comes as a query string, and the selection as ids with commas between them. */
function requestIn(text: (name: string) => string): z.input<typeof replayInput> {
  const filter = {
    ...Object.fromEntries(new URLSearchParams(text('filter'))),
    ...startOf(text('period'), text('from')),
    ...(text('ids') && { ids: text('ids') }),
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
