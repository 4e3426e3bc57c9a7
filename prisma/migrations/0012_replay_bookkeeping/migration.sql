-- A claim passes over the deliveries that wait behind an ordering key, without reading them.
DROP INDEX "deliveries_replayed_idx";
CREATE INDEX "deliveries_replayed_idx" ON "deliveries"("endpoint_id", "is_blocked", "event_id") WHERE (replay_id IS NOT NULL);

ALTER TABLE "events" ADD COLUMN "routing_before" TEXT COLLATE "C";

-- So that a release that is under way can still be cancelled.
UPDATE "events" SET "routing_before" = 'held' WHERE "hold_reason" IS NOT NULL AND "id" IN (
  SELECT "event_id" FROM "deliveries" JOIN "replays" ON "replays"."id" = "replay_id" WHERE "action" = 'release');
