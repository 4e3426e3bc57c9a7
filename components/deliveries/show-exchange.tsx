'use server';

import { action } from '@/lib/entry/actions/action';
import { getAttempt } from '@/lib/logs/get-attempt';
import { Exchange } from './exchange';

export const showExchangeAction = action(async (tenant, { id, text }) => {
  const attempt = await getAttempt(tenant, id(), { number: text('number') || undefined });
  return { summary: <Exchange attempt={attempt} /> };
});
