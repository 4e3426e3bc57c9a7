import { hash } from 'node:crypto';
import { db, type Database } from '../platform/db/database';
import { forEachSelected, type Selected, type SelectionResult } from '../platform/each-selected';
import { found, RequestError } from '../platform/errors';
import { messageOf } from '../payloads/message';
import { providerOf } from '../providers/providers';
import { TRUST_BY_REASON, type RejectionReason } from '../rejections/rejection';
import { audited, authorize } from '../tenancy/audited';
import type { Tenant } from '../tenancy/tenant';
import { acceptEvent } from './accept-event';
import { commitAudited } from './commit-audited';
import { newEvent } from './new-event';
import { withCurrentRoute } from './with-current-route';

/** Makes an event of a correctly signed rejection, at the user's word. */
export async function sendRejectionOn(tenant: Tenant, id: string): Promise<{ eventId: string }> {
  authorize(tenant, 'rejection.send');
  const rejection = found(
    await db().rejection.findFirst({ where: { id, workspaceId: tenant.workspaceId } }),
    'rejection',
  );
  if (TRUST_BY_REASON[rejection.reason as RejectionReason] !== 'signed') throw new RequestError(409, 'not_sendable');

  const message = messageOf(rejection);
  const accepted = await withCurrentRoute(tenant, rejection.sourceId, (route) => {
    const facts = providerOf(route).read(message, route);
    // Its id is taken. The digest makes a new one, which is the same however often the button is pressed.
    if (rejection.reason === 'duplicate_differs')
      facts.id = `${facts.id ?? rejection.externalId}#${hash('sha256', message.body).slice(0, 16)}`;
    // The user has decided, so its age does not hold it.
    const event = newEvent({ ...route, toleranceSeconds: null }, message, facts, Date.now(), id);
    return acceptEvent(event, commitAudited(tenant, 'rejection.send', event.id));
  });
  // Not in the event's transaction, where it would take its locks in the opposite order to an event's deletion.
  const remove = (tx: Database): Promise<unknown> => tx.rejection.deleteMany({ where: { id } });
  await (accepted.isDuplicate ? audited(tenant, 'rejection.send', accepted.id, remove) : remove(db()));
  return { eventId: accepted.id };
}

export async function sendSelectedRejectionsOn(
  tenant: Tenant,
  input: Selected,
): Promise<SelectionResult & { eventIds: string[] }> {
  authorize(tenant, 'rejection.send');
  const eventIds = new Set<string>();
  const result = await forEachSelected(input, async (id) => eventIds.add((await sendRejectionOn(tenant, id)).eventId));
  return { ...result, eventIds: [...eventIds] };
}
