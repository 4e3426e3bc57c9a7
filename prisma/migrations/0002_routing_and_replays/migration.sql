ALTER TABLE "endpoints" ADD COLUMN     "concurrency_limit" INTEGER,
ADD COLUMN     "conditions" JSONB NOT NULL DEFAULT '[]',
ADD COLUMN     "event_types" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "headers" TEXT,
ADD COLUMN     "ordering_key" TEXT,
ADD COLUMN     "pause_reason" TEXT,
ADD COLUMN     "rate_limit" INTEGER;

ALTER TABLE "workspaces" ADD COLUMN     "max_stored_bytes" BIGINT;

ALTER TABLE "payloads" ADD COLUMN     "skips" JSONB;

ALTER TABLE "deliveries" ADD COLUMN     "had_recovery" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "is_blocked" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "order_key" TEXT COLLATE "C",
ADD COLUMN     "order_place" BIGINT,
ADD COLUMN     "replay_id" TEXT COLLATE "C";

CREATE TABLE "workspace_usage" (
    "workspace_id" TEXT COLLATE "C" NOT NULL,
    "events" BIGINT NOT NULL,
    "bytes" BIGINT NOT NULL,

    CONSTRAINT "workspace_usage_pkey" PRIMARY KEY ("workspace_id")
);

CREATE TABLE "source_counts" (
    "source_id" TEXT COLLATE "C" NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "received" INTEGER NOT NULL,

    CONSTRAINT "source_counts_pkey" PRIMARY KEY ("source_id","at")
);

CREATE TABLE "endpoint_counts" (
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "succeeded" INTEGER NOT NULL,
    "errors" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "total_ms" BIGINT NOT NULL,
    "slowest_ms" INTEGER NOT NULL,

    CONSTRAINT "endpoint_counts_pkey" PRIMARY KEY ("endpoint_id","at")
);

CREATE TABLE "endpoint_states" (
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "failure_streak" INTEGER NOT NULL DEFAULT 0,
    "failing_since" TIMESTAMP(3),
    "last_failure_at" TIMESTAMP(3),
    "recovered_at" TIMESTAMP(3),
    "next_send_ms" DOUBLE PRECISION NOT NULL DEFAULT 0,

    CONSTRAINT "endpoint_states_pkey" PRIMARY KEY ("endpoint_id")
);

CREATE TABLE "replays" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" TEXT COLLATE "C" NOT NULL,
    "action" TEXT NOT NULL,
    "request" JSONB NOT NULL,
    "total" INTEGER NOT NULL,
    "taken" INTEGER NOT NULL DEFAULT 0,
    "cursor" TEXT,
    "is_all_taken" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMP(3) NOT NULL,
    "cancelled_at" TIMESTAMP(3),
    "finished_at" TIMESTAMP(3),

    CONSTRAINT "replays_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "endpoint_states_recovered_at_idx" ON "endpoint_states"("recovered_at") WHERE (recovered_at IS NOT NULL);

CREATE INDEX "replays_workspace_id_id_idx" ON "replays"("workspace_id", "id");

CREATE INDEX "replays_running_idx" ON "replays"("id") WHERE (finished_at IS NULL);

CREATE INDEX "deliveries_replayed_idx" ON "deliveries"("endpoint_id", "event_id") WHERE (replay_id IS NOT NULL);

CREATE INDEX "deliveries_endpoint_id_order_key_order_place_idx" ON "deliveries"("endpoint_id", "order_key", "order_place") WHERE ((order_key IS NOT NULL) AND (status = ANY (ARRAY['pending'::text, 'retrying'::text])));

ALTER TABLE "endpoint_states" ADD CONSTRAINT "endpoint_states_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoints"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "replays" ADD CONSTRAINT "replays_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

INSERT INTO "endpoint_states" ("endpoint_id") SELECT "id" FROM "endpoints";

-- These rows are rewritten by every commit. Free space on the page lets that happen without touching the index.
ALTER TABLE "workspace_usage" SET (fillfactor = 50);
ALTER TABLE "source_counts" SET (fillfactor = 80);
ALTER TABLE "endpoint_counts" SET (fillfactor = 80);

-- Ordering by key. Of the open deliveries of one endpoint and key, all but the first are blocked. Triggers keep that true
-- whichever statement adds or ends a delivery, and their conditions spare every row that has no key. Both take one lock,
-- held to the commit, so places are given in the order of commits and each sees what the other did.
CREATE SEQUENCE "delivery_order";

CREATE FUNCTION "queue_behind_key"() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('relevo ordering'));
  NEW.order_place := nextval('delivery_order');
  PERFORM FROM deliveries
  WHERE endpoint_id = NEW.endpoint_id AND order_key = NEW.order_key AND status IN ('pending', 'retrying')
  ORDER BY order_place DESC LIMIT 1;
  IF FOUND THEN
    NEW.is_blocked := true;
    NEW.due_at := NULL;
  END IF;
  RETURN NEW;
END $$;

CREATE FUNCTION "unblock_next_of_key"() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('relevo ordering'));
  UPDATE deliveries SET is_blocked = false, due_at = CASE WHEN replay_id IS NULL THEN next_attempt_at END
  WHERE is_blocked AND (event_id, endpoint_id) = (
    SELECT event_id, endpoint_id FROM deliveries
    WHERE endpoint_id = OLD.endpoint_id AND order_key = OLD.order_key AND status IN ('pending', 'retrying')
    ORDER BY order_place LIMIT 1);
  RETURN NULL;
END $$;

CREATE TRIGGER "queue_behind_key" BEFORE INSERT ON "deliveries" FOR EACH ROW
  WHEN (NEW.order_key IS NOT NULL) EXECUTE FUNCTION "queue_behind_key"();

CREATE TRIGGER "unblock_after_end" AFTER UPDATE OF "status" ON "deliveries" FOR EACH ROW
  WHEN (OLD.order_key IS NOT NULL AND OLD.status IN ('pending', 'retrying') AND NEW.status NOT IN ('pending', 'retrying'))
  EXECUTE FUNCTION "unblock_next_of_key"();

CREATE TRIGGER "unblock_after_delete" AFTER DELETE ON "deliveries" FOR EACH ROW
  WHEN (OLD.order_key IS NOT NULL AND OLD.status IN ('pending', 'retrying'))
  EXECUTE FUNCTION "unblock_next_of_key"();
