import { z } from 'zod';
import { LANGUAGES } from '../i18n/locale';
import { sendingStateOf, sendingStateSchema } from '../outbox/sending-state';
import { db, type Database, type Prisma, type Row } from '../platform/db/database';
import { RequestError } from '../platform/errors';
import { lineOfText, oneOf } from '../platform/input';
import { ALERT_KINDS, kindsInput } from './alert';
import { waitingIn } from './recipients';

export const channelSchema = z.object({
  id: z.string(),
  type: z.enum(['email', 'webhook']),
  name: z.string().describe('As given, or else the label. No two in a workspace are the same.'),
  label: z.string().describe("The e-mail address, or the URL's host."),
  member: z
    .object({ id: z.string(), email: z.string(), role: z.string() })
    .nullable()
    .describe('Who added the webhook, or gets the mail. The channel ends when they leave or are removed.'),
  kinds: kindsInput,
  ...sendingStateSchema.shape,
  createdAt: z.date(),
});
export type Channel = z.output<typeof channelSchema>;

const nameInput = lineOfText(100).nullable().optional().describe('Null names it after its address.');

export const updateChannelInput = z.strictObject({ name: nameInput, kinds: kindsInput.min(1).optional() });
export const createChannelInput = z.strictObject({
  address: lineOfText(2000).describe("A webhook's URL, or the e-mail address of a member."),
  name: nameInput,
  kinds: kindsInput.min(1).default([...ALERT_KINDS]),
  language: oneOf(LANGUAGES).default('en').describe("Of a webhook's text. Mail is in the member's own language."),
});

export const nameOf = ({ name, label }: Pick<Row.AlertChannel, 'name' | 'label'>): string => name ?? label;

/** The name to store. A channel without one is numbered if its label is taken, as by a second webhook on one host. */
export function freeName(given: string | null | undefined, label: string, others: Row.AlertChannel[]): string | null {
  const isTaken = (name: string): boolean => others.some((other) => nameOf(other).toLowerCase() === name.toLowerCase());
  if (given && isTaken(given)) throw new RequestError(409, 'channel_name_taken', { field: 'name', name: given });
  if (given || !isTaken(label)) return given ?? null;
  let number = 2;
  while (isTaken(`${label} (${number})`)) number++;
  return `${label} (${number})`;
}

/** Newest first. */
export async function readChannels(
  where: Prisma.AlertChannelWhereInput,
  database: Database = db(),
): Promise<Channel[]> {
  const rows = await database.alertChannel.findMany({
    where,
    orderBy: { id: 'desc' },
    include: { holder: { include: { user: { select: { email: true } } } } },
  });
  const waiting = await waitingIn(
    rows.map(({ id }) => id),
    database,
  );
  return rows.map(({ holder, ...row }) =>
    channelSchema.parse({
      ...row,
      name: nameOf(row),
      member: holder && { id: holder.userId, email: holder.user.email, role: holder.role },
      ...sendingStateOf(row, waiting.get(row.id)),
    }),
  );
}
