import { hash } from 'node:crypto';
import { shownUrl } from '../../endpoints/sealed-url';
import { db, type Database } from '../../platform/db/database';
import { asUser, type User } from '../../tenancy/memberships';
import type { Role } from '../../tenancy/roles';
import type { Tenant } from '../../tenancy/tenant';

/** In the order in which they are ended: a member takes their keys, invitations and channels along. `place` is the user's own. */
export const ITEM_KINDS = ['key', 'invitation', 'channel', 'member', 'endpoint', 'source', 'place'] as const;
export type ItemKind = (typeof ITEM_KINDS)[number];

/** A way in or out of a workspace that whoever had the account before may have left. `ref` is unique over workspaces. */
export type Item = { kind: ItemKind; id: string; ref: string; label: string; detail?: string; role?: Role };

/** `isTheirs` if the user is its longest-standing owner. In another's workspace they answer only for themselves. */
export type WorkspaceReview = { tenant: Tenant; name: string; isTheirs: boolean; items: Item[] };

/** After these, someone knows a source's secret and can forge its events. */
const SECRET_SEEN = ['source.create', 'source.update', 'source.revealSecret', 'source.rotateSecret'];

type Found = Omit<Item, 'ref'>;

async function keysAndInvitations(workspaceId: string, userId: string | undefined, tx: Database): Promise<Found[]> {
  const holder = { include: { user: true } };
  const keys = await tx.apiKey.findMany({ where: { workspaceId, userId }, include: { holder } });
  const invitations = await tx.invitation.findMany({
    where: { workspaceId, inviterId: userId, expiresAt: { gt: new Date() } },
  });
  return [
    ...keys.map(({ id, name, hint, holder }): Found => {
      return { kind: 'key', id, label: `${name} (…${hint})`, detail: holder?.user.email };
    }),
    ...invitations.map(({ id, email, role }): Found => {
      return { kind: 'invitation', id, label: email ?? '', role: role as Role };
    }),
  ];
}

async function connections(tenant: Tenant, tx: Database): Promise<Found[]> {
  const { workspaceId } = tenant;
  const live = { workspaceId, deletedAt: null };
  const channels = await tx.alertChannel.findMany({ where: { workspaceId } });
  const endpoints = await tx.endpoint.findMany({ where: live });
  const seen = await tx.auditEntry.groupBy({ by: ['targetId'], where: { workspaceId, action: { in: SECRET_SEEN } } });
  const seenIds = new Set(seen.map(({ targetId }) => targetId));
  const sources = (await tx.source.findMany({ where: live })).filter(({ id }) => seenIds.has(id));
  return [
    ...channels.map(({ id, label, name }): Found => ({ kind: 'channel', id, label, detail: name ?? undefined })),
    // The address comes first, because a name can say anything.
    ...endpoints.map((row): Found => {
      return { kind: 'endpoint', id: row.id, label: shownUrl(tenant, row), detail: row.name ?? undefined };
    }),
    ...sources.map(({ id, name }): Found => ({ kind: 'source', id, label: name })),
  ];
}

/** Nothing, if the user is not in the workspace. */
export async function reviewOf(user: User, workspaceId: string, tx: Database): Promise<WorkspaceReview | undefined> {
  const { name, memberships } = await tx.workspace.findUniqueOrThrow({
    where: { id: workspaceId },
    include: { memberships: { orderBy: [{ createdAt: 'asc' }, { userId: 'asc' }], include: { user: true } } },
  });
  const own = memberships.find(({ userId }) => userId === user.userId);
  if (!own) return undefined;
  const firstOwner = memberships.find(({ role }) => role === 'owner')!;
  const isTheirs = own === firstOwner;
  const tenant = asUser(user, workspaceId, own.role as Role);

  const found = await keysAndInvitations(workspaceId, isTheirs ? undefined : user.userId, tx);
  if (isTheirs) {
    for (const { userId: id, user, role } of memberships.filter((other) => other !== own))
      found.push({ kind: 'member', id, label: user.email, role: role as Role });
    found.push(...(await connections(tenant, tx)));
  } else {
    found.push({ kind: 'place', id: workspaceId, label: firstOwner.user.email, role: own.role as Role });
  }
  const items = found
    .map((item) => ({ ...item, ref: `${workspaceId}/${item.id}` }))
    .sort(
      (one, other) => ITEM_KINDS.indexOf(one.kind) - ITEM_KINDS.indexOf(other.kind) || (one.id < other.id ? -1 : 1),
    );
  return { tenant, name, isTheirs, items };
}

/** What the user has yet to keep or end. An answer repeats `version`, so that nothing is kept that they did not see. */
export async function pendingReview(user: User): Promise<{ workspaces: WorkspaceReview[]; version: string }> {
  const where = { userId: user.userId, needsReview: true };
  const workspaces = [];
  for (const { workspaceId } of await db().membership.findMany({ where, orderBy: { workspaceId: 'asc' } })) {
    const review = await reviewOf(user, workspaceId, db());
    if (review) workspaces.push(review);
  }
  return { workspaces, version: hash('sha256', JSON.stringify(workspaces.map(({ items }) => items))) };
}
