import { z } from 'zod';
import { sendingStateOf, sendingStateSchema } from '../outbox/sending-state';
import { db, type Database } from '../platform/db/database';
import { parseInput } from '../platform/input';
import { isMailConfigured } from '../platform/mail';
import { findSourceRow } from '../sources/source';
import { requireOwnerOrTheirKey } from '../tenancy/acting-member';
import { audited } from '../tenancy/audited';
import { changes } from '../tenancy/changes';
import { lockWorkspace } from '../tenancy/memberships';
import type { Tenant } from '../tenancy/tenant';
import { getWorkspace } from '../tenancy/workspace';
import { ALERT_KINDS, kindsInput, type AlertKind } from './alert';
import { queueOf, waitingIn } from './recipients';

export const ownerMailInput = z.strictObject({
  ownerKinds: kindsInput.describe("The alerts that the workspace's owners get by mail."),
});
export const silenceInput = z.strictObject({
  seconds: z
    .int()
    .min(1)
    .max(90 * 86_400)
    .nullable()
    .describe('Null turns the alert off.'),
});

export const alertSettingsSchema = z.object({
  ...ownerMailInput.shape,
  isMailConfigured: z.boolean(),
  owners: z.array(sendingStateSchema.extend({ email: z.string() })).describe('How the mail to each is faring.'),
  allowedSilence: z.record(z.string(), z.int()).describe('In seconds, by source id.'),
});
export type AlertSettings = z.output<typeof alertSettingsSchema>;

export async function ownerKindsOf(workspaceId: string, database: Database): Promise<AlertKind[]> {
  return ((await database.ownerMail.findUnique({ where: { workspaceId } }))?.kinds ?? [...ALERT_KINDS]) as AlertKind[];
}

export async function allowedSilenceOf(tenant: Tenant, sourceId: string, database: Database): Promise<number | null> {
  await findSourceRow(tenant, sourceId, database);
  return (await database.silenceRule.findUnique({ where: { sourceId } }))?.seconds ?? null;
}

async function ownersOf(workspaceId: string): Promise<AlertSettings['owners']> {
  const owners = await db().membership.findMany({
    where: { workspaceId, role: 'owner' },
    include: { user: { select: { email: true } } },
    orderBy: { user: { email: 'asc' } },
  });
  const waiting = await waitingIn(owners.map((owner) => queueOf(workspaceId, owner)));
  return owners.map((owner) => ({
    email: owner.user.email,
    ...sendingStateOf(owner, waiting.get(queueOf(workspaceId, owner))),
  }));
}

export async function getAlertSettings({ workspaceId }: Tenant): Promise<AlertSettings> {
  const rules = await db().silenceRule.findMany({ where: { source: { workspaceId, deletedAt: null } } });
  return {
    ownerKinds: await ownerKindsOf(workspaceId, db()),
    owners: await ownersOf(workspaceId),
    isMailConfigured: isMailConfigured(),
    allowedSilence: Object.fromEntries(rules.map(({ sourceId, seconds }) => [sourceId, seconds])),
  };
}

export async function setOwnerMail(tenant: Tenant, input: z.input<typeof ownerMailInput>): Promise<AlertSettings> {
  const { workspaceId } = tenant;
  await audited(tenant, 'alert.setOwnerMail', workspaceId, async (tx, note) => {
    await lockWorkspace(tenant, tx);
    await requireOwnerOrTheirKey(tenant, tx);
    const kinds = parseInput(ownerMailInput, input).ownerKinds;
    const { name } = await getWorkspace(tenant, tx);
    note({ name, ...changes({ kinds: await ownerKindsOf(workspaceId, tx) }, { kinds }) });
    await tx.ownerMail.upsert({ where: { workspaceId }, create: { workspaceId, kinds }, update: { kinds } });
  });
  return getAlertSettings(tenant);
}

export async function setAllowedSilence(
  tenant: Tenant,
  sourceId: string,
  input: z.input<typeof silenceInput>,
): Promise<AlertSettings> {
  await audited(tenant, 'alert.setSilence', sourceId, async (tx, note) => {
    note({ name: (await findSourceRow(tenant, sourceId, tx)).name });
    const { seconds } = parseInput(silenceInput, input);
    const before = await tx.silenceRule.findUnique({ where: { sourceId } });
    note(changes({ silenceSeconds: before?.seconds }, { silenceSeconds: seconds }));
    if (seconds === null) await tx.silenceRule.deleteMany({ where: { sourceId } });
    else
      await tx.silenceRule.upsert({
        where: { sourceId },
        create: { sourceId, seconds, since: new Date() },
        update: { seconds },
      });
  });
  return getAlertSettings(tenant);
}
