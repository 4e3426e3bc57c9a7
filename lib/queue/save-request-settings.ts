import { db } from '../platform/db/database';

/** A row of `request_settings`. All attempts that were made with it share one object. */
export type RequestSettings = { id: string; endpointId: string; url: string; details: object };

const saved = new WeakSet<RequestSettings>();

/** Stores those that this process has not stored yet. Usually there are none, and then no statement is made. */
export async function saveRequestSettings(results: { sentWith?: RequestSettings }[]): Promise<void> {
  const unsaved = new Set<RequestSettings>();
  for (const { sentWith } of results) if (sentWith && !saved.has(sentWith)) unsaved.add(sentWith);
  if (unsaved.size === 0) return;

  // Only its removal locks an endpoint against this, and other workspaces' results must not wait for that.
  const rows = await db().$queryRaw<{ id: string }[]>`
    WITH given AS (
      SELECT given.* FROM jsonb_to_recordset(${JSON.stringify([...unsaved])}::jsonb)
        AS given (id text, "endpointId" text COLLATE "C", url text, details jsonb),
      LATERAL (SELECT FROM endpoints WHERE id = "endpointId" FOR KEY SHARE SKIP LOCKED) endpoint
    ), inserted AS (
      INSERT INTO request_settings (id, endpoint_id, url, details) SELECT * FROM given ORDER BY id ON CONFLICT DO NOTHING
    )
    SELECT id FROM given`;
  const ids = new Set(rows.map(({ id }) => id));
  for (const settings of unsaved) if (ids.has(settings.id)) saved.add(settings);
}
