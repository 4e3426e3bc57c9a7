import { cache } from 'react';
import { currentTenant } from '../auth/current-viewer';
import { db } from '../platform/database';
import type { Replay } from '../replays/replay';
import { pausedEndpointIds } from './workspace';

const stalledIds = cache(async (): Promise<string[]> => {
  if ((await pausedEndpointIds()).length === 0) return [];
  const { workspaceId } = await currentTenant();
  const rows = await db().$queryRaw<{ id: string }[]>`
    SELECT id FROM replays replay WHERE workspace_id = ${workspaceId} AND finished_at IS NULL AND is_all_taken AND (
      SELECT bool_and(paused_at IS NOT NULL) FROM endpoints endpoint, LATERAL (
        SELECT FROM deliveries WHERE endpoint_id = endpoint.id AND replay_id = replay.id ORDER BY is_blocked, event_id LIMIT 1) waiting
      WHERE endpoint.workspace_id = replay.workspace_id)`;
  return rows.map(({ id }) => id);
});

/** Whether all that is left of a running replay waits for paused endpoints. */
export async function isStalled({ id, status }: Replay): Promise<boolean> {
  return status === 'running' && (await stalledIds()).includes(id);
}
