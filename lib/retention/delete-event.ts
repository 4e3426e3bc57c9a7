import { forEachSelected, type Selected, type SelectionResult } from '../platform/each-selected';
import { found } from '../platform/errors';
import { audited, authorize } from '../tenancy/audited';
import type { Tenant } from '../tenancy/tenant';
import { deleteEvents } from './delete-events';

/** Erases an event whatever its state, with the repeats of it that were kept. An attempt under way is not called back. */
export function deleteEvent(tenant: Tenant, id: string): Promise<void> {
  return audited(tenant, 'event.delete', id, async (tx) => {
    const { sourceId } = found(await tx.event.findFirst({ where: { id, workspaceId: tenant.workspaceId } }), 'event');
    await tx.rejection.deleteMany({ where: { sourceId, eventId: id } });
    await deleteEvents([id], tx);
  });
}

export async function deleteSelectedEvents(tenant: Tenant, input: Selected): Promise<SelectionResult> {
  authorize(tenant, 'event.delete');
  return forEachSelected(input, (id) => deleteEvent(tenant, id));
}
