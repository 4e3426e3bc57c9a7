import { z } from 'zod';
import { translatorFor } from '../i18n/translator';
import { queueMail } from '../outbox/queue-mail';
import type { Database } from '../platform/db/database';
import { lineOfText, parseInput } from '../platform/input';
import { isMailConfigured } from '../platform/mail';
import { audited } from '../tenancy/audited';
import { lockWorkspace } from '../tenancy/memberships';
import type { Tenant } from '../tenancy/tenant';
import { getWorkspace } from '../tenancy/workspace';

export const suspendInput = z.strictObject({ reason: lineOfText(500).optional() });

/** The owners who get no mail, since none is set up. They still see the dashboard's notice. */
type Outcome = { notMailed: string[] };

async function tellOwners(tenant: Tenant, news: 'suspended' | 'resumed', tx: Database): Promise<Outcome> {
  const { name, suspensionReason } = await getWorkspace(tenant, tx);
  const owners = await tx.user.findMany({
    where: { memberships: { some: { workspaceId: tenant.workspaceId, role: 'owner' } } },
  });
  if (!isMailConfigured()) return { notMailed: owners.map(({ email }) => email) };
  for (const { id, email, locale } of owners) {
    const t = translatorFor(locale);
    const text = [t(`teams.${news}.text`), suspensionReason].filter(Boolean).join('\n\n');
    const mail = { to: email, subject: t(`teams.${news}.title`, { name }), text };
    await queueMail(mail, { purpose: news, userId: id }, tx);
  }
  return { notMailed: [] };
}

async function readLocked(tenant: Tenant, tx: Database): ReturnType<typeof getWorkspace> {
  await lockWorkspace(tenant, tx);
  return getWorkspace(tenant, tx);
}

/** For the operator. Events are still taken in and stored, and wait at endpoints that no member can resume. */
export async function suspendWorkspace(tenant: Tenant, input: z.input<typeof suspendInput>): Promise<Outcome> {
  const { reason } = parseInput(suspendInput, input);
  const { workspaceId } = tenant;
  return audited(tenant, 'workspace.suspend', workspaceId, async (tx, note) => {
    const { name, suspendedAt } = await readLocked(tenant, tx);
    const now = new Date();
    note({ name, ...(reason && { reason }) });
    await tx.workspace.update({
      where: { id: workspaceId },
      data: { suspendedAt: suspendedAt ?? now, suspensionReason: reason },
    });
    await tx.endpoint.updateMany({
      where: { workspaceId, deletedAt: null, pausedAt: null },
      data: { pausedAt: now, pauseReason: 'suspended' },
    });
    return tellOwners(tenant, 'suspended', tx);
  });
}

/** What waited goes out. An endpoint that was paused for another reason stays so. */
export async function resumeWorkspace(tenant: Tenant): Promise<Outcome> {
  const { workspaceId } = tenant;
  if (!(await getWorkspace(tenant)).suspendedAt) return { notMailed: [] };
  return audited(tenant, 'workspace.resume', workspaceId, async (tx, note) => {
    note({ name: (await readLocked(tenant, tx)).name });
    const where = { workspaceId, pauseReason: 'suspended' };
    await tx.workspace.update({ where: { id: workspaceId }, data: { suspendedAt: null, suspensionReason: null } });
    // The suspension does not count towards the five days after which a failing endpoint is paused.
    await tx.endpointState.updateMany({
      where: { endpoint: where, failingSince: { not: null } },
      data: { failingSince: new Date() },
    });
    await tx.endpoint.updateMany({ where, data: { pausedAt: null, pauseReason: null } });
    return tellOwners(tenant, 'resumed', tx);
  });
}
