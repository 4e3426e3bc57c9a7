import type { z } from 'zod';
import { requestJobs } from '../queue/scheduler';
import { checkUrl } from '../egress/check-url';
import { type Database, type Row } from '../platform/db/database';
import { HOUR } from '../platform/duration';
import { decrypt, encrypt, ifReadable } from '../platform/crypto/encryption';
import { found, isRequestError, RequestError } from '../platform/errors';
import { newId } from '../platform/ids';
import { parseInput } from '../platform/input';
import { isMailConfigured } from '../platform/mail';
import type { Page } from '../platform/paging';
import { takeAllowance } from '../platform/db/rate-limit';
import { newStandardSecret } from '../providers/standard-signature';
import { actingMember, requireOwnerOrTheirKey } from '../tenancy/acting-member';
import { audited, authorize, type Work } from '../tenancy/audited';
import { changes } from '../tenancy/changes';
import { lockWorkspace } from '../tenancy/memberships';
import type { Tenant } from '../tenancy/tenant';
import { refuseIfSuspended } from '../tenancy/workspace';
import { createChannelInput, freeName, nameOf, readChannels, updateChannelInput, type Channel } from './channel';
import { raiseAlert } from './raise-alert';

const MOST_CHANNELS = 20;
const TESTS = { limit: 30, windowMs: HOUR };

type Destination = { type: string; address: string; label: string; userId?: string };

async function webhookAt(given: string): Promise<Destination> {
  const address = await checkUrl(given).catch((error: unknown) => {
    if (!isRequestError(error)) throw error;
    throw new RequestError(error.status, error.code, { ...error.values, field: 'address' });
  });
  return { type: 'webhook', address, label: new URL(address).host };
}

/** Only members get mail, or anyone could sign up and have us write to strangers. */
async function mailboxAt({ workspaceId }: Tenant, given: string, tx: Database): Promise<Destination> {
  const field = 'address';
  const email = given.normalize().toLowerCase();
  if (!isMailConfigured()) throw new RequestError(422, 'alert_mail_off', { field });
  const member = await tx.membership.findFirst({ where: { workspaceId, user: { email } } });
  if (!member) throw new RequestError(422, 'alert_not_member', { field });
  return { type: 'email', address: email, label: email, userId: member.userId };
}

export async function createChannel(
  tenant: Tenant,
  input: z.input<typeof createChannelInput>,
): Promise<Channel & { secret: string | null }> {
  authorize(tenant, 'alert.addChannel');
  const { workspaceId } = tenant;
  const { kinds, language, ...given } = parseInput(createChannelInput, input);
  const webhook = /^[^/]+@[^/]+$/.test(given.address) ? undefined : await webhookAt(given.address);
  const id = newId('chn');
  const secret = webhook ? newStandardSecret() : null;

  return audited(tenant, 'alert.addChannel', id, async (tx, note) => {
    await lockWorkspace(tenant, tx);
    await refuseIfSuspended(tenant, tx);
    const { address, type, label, userId } = webhook ?? (await mailboxAt(tenant, given.address, tx));
    const others = await tx.alertChannel.findMany({ where: { workspaceId } });
    const twin = others.find((other) => ifReadable(() => decrypt(other.address, other.id)) === address);
    if (twin) throw new RequestError(409, 'channel_exists', { field: 'address', name: nameOf(twin) });
    if (others.length >= MOST_CHANNELS) throw new RequestError(409, 'too_many_channels', { limit: MOST_CHANNELS });
    const row = await tx.alertChannel.create({
      data: {
        ...{ id, workspaceId, type, label, kinds, language },
        name: freeName(given.name, label, others),
        userId: userId ?? (await actingMember(tenant, tx))?.userId,
        address: encrypt(address, id),
        secret: secret && encrypt(secret, id),
      },
    });
    note({ name: nameOf(row) });
    return { ...(await readChannels({ id }, tx))[0]!, secret };
  });
}

export async function listChannels({ workspaceId }: Tenant): Promise<Page<Channel>> {
  return { data: await readChannels({ workspaceId }), nextCursor: null };
}

function withChannel<Result>(
  tenant: Tenant,
  action: 'updateChannel' | 'revealSecret' | 'testChannel' | 'deleteChannel',
  id: string,
  work: (row: Row.AlertChannel, ...rest: Parameters<Work<Result>>) => Promise<Result>,
): Promise<Result> {
  return audited(tenant, `alert.${action}`, id, async (tx, note) => {
    await lockWorkspace(tenant, tx);
    const where = { id, workspaceId: tenant.workspaceId };
    const row = found(await tx.alertChannel.findFirst({ where, include: { holder: true } }), 'other');
    const isOwnersMail = row.type === 'email' && row.holder?.role === 'owner';
    if (isOwnersMail && (action === 'updateChannel' || action === 'deleteChannel'))
      await requireOwnerOrTheirKey(tenant, tx);
    note({ name: nameOf(row) });
    return work(row, tx, note);
  });
}

export function updateChannel(tenant: Tenant, id: string, input: z.input<typeof updateChannelInput>): Promise<Channel> {
  return withChannel(tenant, 'updateChannel', id, async (before, tx, note) => {
    const given = parseInput(updateChannelInput, input);
    const others = await tx.alertChannel.findMany({ where: { workspaceId: tenant.workspaceId, id: { not: id } } });
    const name = given.name === undefined ? undefined : freeName(given.name, before.label, others);
    const after = await tx.alertChannel.update({ where: { id }, data: { name, kinds: given.kinds } });
    note(changes({ name: nameOf(before), kinds: before.kinds }, { name: nameOf(after), kinds: after.kinds }));
    return (await readChannels({ id }, tx))[0]!;
  });
}

export function revealChannelSecret(tenant: Tenant, id: string): Promise<{ secret: string }> {
  return withChannel(tenant, 'revealSecret', id, async ({ secret }) => ({
    secret: decrypt(found(secret, 'other'), id),
  }));
}

/** A test mail to the very user who asks for it is in the `locale` of their screen. */
export async function testChannel(tenant: Tenant, id: string, locale?: string): Promise<void> {
  authorize(tenant, 'alert.testChannel');
  const { workspaceId, actor } = tenant;
  if (!(await takeAllowance(`alert test ${workspaceId}`, TESTS)).isAllowed)
    throw new RequestError(429, 'too_many_tests', { limit: TESTS.limit });
  await withChannel(tenant, 'testChannel', id, async (row, tx) => {
    await refuseIfSuspended(tenant, tx);
    const isOwn = actor.type === 'user' && actor.id === row.userId;
    await raiseAlert({ workspaceId, kind: 'test', subjectId: id, subjectName: nameOf(row), count: 0 }, tx, {
      isOver: true,
      to: [{ channelId: id, locale: isOwn ? locale : undefined }],
    });
  });
  requestJobs();
}

export async function deleteChannel(tenant: Tenant, id: string): Promise<void> {
  await withChannel(tenant, 'deleteChannel', id, (_, tx) => tx.alertChannel.deleteMany({ where: { id } }));
}
