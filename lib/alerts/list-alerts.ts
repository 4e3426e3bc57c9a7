import { z } from 'zod';
import { db } from '../platform/db/database';
import { parseInput } from '../platform/input';
import { newestFirst, pageInput, toPage, type Page } from '../platform/paging';
import type { Tenant } from '../tenancy/tenant';
import { alertSchema, toAlert } from './alert';

export const listedAlertSchema = alertSchema.extend({
  waitingMessages: z.int().describe('How many channels and owners it has yet to be sent to.'),
  failedMessages: z.int().describe('For how many it was given up.'),
});
export type ListedAlert = z.output<typeof listedAlertSchema>;

export const listAlertsInput = z.strictObject(pageInput);

export async function listAlerts(
  { workspaceId }: Tenant,
  input: z.input<typeof listAlertsInput> = {},
): Promise<Page<ListedAlert>> {
  const page = parseInput(listAlertsInput, input);
  const rows = await db().alert.findMany({
    ...newestFirst({ workspaceId }, page),
    include: { messages: { select: { id: true } } },
  });
  const alerts = rows.map(({ messages, ...row }) => ({
    ...toAlert(row),
    waitingMessages: messages.length,
    failedMessages: row.failedMessages,
  }));
  return toPage(alerts, page.limit);
}
