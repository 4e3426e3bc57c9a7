ALTER TABLE "api_keys" ADD COLUMN     "is_read_only" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "last_used_at" TIMESTAMP(3);

CREATE TABLE "alerts" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT NOT NULL,
    "subject_id" TEXT COLLATE "C" NOT NULL,
    "subject_name" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "created_at" TIMESTAMP(3) NOT NULL,
    "last_seen_at" TIMESTAMP(3) NOT NULL,
    "resolved_at" TIMESTAMP(3),

    CONSTRAINT "alerts_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "alert_channels" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" TEXT COLLATE "C" NOT NULL,
    "type" TEXT NOT NULL,
    "address" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "secret" TEXT,
    "kinds" TEXT[],
    "language" TEXT NOT NULL,
    "last_sent_at" TIMESTAMP(3),
    "last_error" TEXT,
    "created_at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "alert_channels_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "alert_messages" (
    "id" TEXT COLLATE "C" NOT NULL,
    "alert_id" TEXT COLLATE "C" NOT NULL,
    "channel_id" TEXT COLLATE "C",
    "user_id" TEXT COLLATE "C",
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "due_at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "alert_messages_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "owner_mail" (
    "workspace_id" TEXT COLLATE "C" NOT NULL,
    "kinds" TEXT[],

    CONSTRAINT "owner_mail_pkey" PRIMARY KEY ("workspace_id")
);

CREATE TABLE "silence_rules" (
    "source_id" TEXT COLLATE "C" NOT NULL,
    "seconds" INTEGER NOT NULL,
    "since" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "silence_rules_pkey" PRIMARY KEY ("source_id")
);

CREATE TABLE "idempotent_calls" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" TEXT COLLATE "C" NOT NULL,
    "request_hash" TEXT NOT NULL,
    "answer" TEXT,
    "created_at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "idempotent_calls_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "alerts_workspace_id_id_idx" ON "alerts"("workspace_id", "id");

CREATE UNIQUE INDEX "alerts_kind_workspace_id_subject_id_key" ON "alerts"("kind", "workspace_id", "subject_id") WHERE (resolved_at IS NULL);

CREATE INDEX "alert_channels_workspace_id_idx" ON "alert_channels"("workspace_id");

CREATE INDEX "alert_messages_due_at_idx" ON "alert_messages"("due_at");

CREATE INDEX "alert_messages_alert_id_idx" ON "alert_messages"("alert_id");

CREATE INDEX "idempotent_calls_created_at_idx" ON "idempotent_calls"("created_at");

ALTER TABLE "alerts" ADD CONSTRAINT "alerts_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "alert_channels" ADD CONSTRAINT "alert_channels_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "alert_messages" ADD CONSTRAINT "alert_messages_alert_id_fkey" FOREIGN KEY ("alert_id") REFERENCES "alerts"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "alert_messages" ADD CONSTRAINT "alert_messages_channel_id_fkey" FOREIGN KEY ("channel_id") REFERENCES "alert_channels"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "owner_mail" ADD CONSTRAINT "owner_mail_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "silence_rules" ADD CONSTRAINT "silence_rules_source_id_fkey" FOREIGN KEY ("source_id") REFERENCES "sources"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "idempotent_calls" ADD CONSTRAINT "idempotent_calls_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

