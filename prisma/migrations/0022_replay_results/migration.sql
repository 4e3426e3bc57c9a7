-- What became of the rows of earlier replays is not known.
ALTER TABLE "replays" ADD COLUMN "keeps_rows" BOOLEAN NOT NULL DEFAULT false, ADD COLUMN "results" JSONB,
  ADD COLUMN "row_count" INTEGER NOT NULL DEFAULT 0;
ALTER TABLE "replays" ALTER "keeps_rows" SET DEFAULT true;

CREATE TABLE "replay_rows" (
    "replay_id" TEXT COLLATE "C" NOT NULL,
    "event_id" TEXT COLLATE "C" NOT NULL,
    "owner_id" TEXT COLLATE "C" NOT NULL,
    "result" TEXT NOT NULL,

    CONSTRAINT "replay_rows_pkey" PRIMARY KEY ("replay_id", "event_id", "owner_id")
);

CREATE INDEX "replay_rows_result_replay_id_owner_id_event_id_idx" ON "replay_rows"("result", "replay_id", "owner_id", "event_id");

ALTER TABLE "replay_rows" ADD CONSTRAINT "replay_rows_replay_id_fkey"
  FOREIGN KEY ("replay_id") REFERENCES "replays"("id") ON DELETE CASCADE ON UPDATE CASCADE;
