CREATE TABLE "mails" (
    "id" TEXT COLLATE "C" NOT NULL,
    "recipient" TEXT COLLATE "C" NOT NULL,
    "purpose" TEXT NOT NULL,
    "content" TEXT NOT NULL,
    "user_id" TEXT COLLATE "C",
    "invitation_id" TEXT COLLATE "C",
    "token_hash" TEXT COLLATE "C",
    "token_seconds" INTEGER,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "due_at" TIMESTAMP(3) NOT NULL,
    "waits_since" TIMESTAMP(3),
    "leased_until" TIMESTAMP(3),

    CONSTRAINT "mails_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "mails_due_at_idx" ON "mails"("due_at");
CREATE INDEX "mails_recipient_id_idx" ON "mails"("recipient", "id");
CREATE INDEX "mails_user_id_idx" ON "mails"("user_id");
CREATE UNIQUE INDEX "mails_invitation_id_key" ON "mails"("invitation_id");
CREATE UNIQUE INDEX "mails_token_hash_key" ON "mails"("token_hash");

ALTER TABLE "mails" ADD CONSTRAINT "mails_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "mails" ADD CONSTRAINT "mails_invitation_id_fkey" FOREIGN KEY ("invitation_id") REFERENCES "invitations"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "mails" ADD CONSTRAINT "mails_token_hash_fkey" FOREIGN KEY ("token_hash") REFERENCES "account_tokens"("hash") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "users" ADD COLUMN "last_sent_at" TIMESTAMP(3), ADD COLUMN "last_error" TEXT;
ALTER TABLE "memberships" ADD COLUMN "last_sent_at" TIMESTAMP(3), ADD COLUMN "last_error" TEXT;
ALTER TABLE "invitations" ADD COLUMN "last_sent_at" TIMESTAMP(3), ADD COLUMN "last_error" TEXT, ADD COLUMN "mailed_hash" TEXT COLLATE "C";
CREATE UNIQUE INDEX "invitations_mailed_hash_key" ON "invitations"("mailed_hash");

CREATE TABLE "removal_notices" (
    "id" TEXT COLLATE "C" NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" TEXT COLLATE "C",
    "workspace_name" TEXT NOT NULL,
    "actor_name" TEXT NOT NULL,
    "expires_at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "removal_notices_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "removal_notices_user_id_idx" ON "removal_notices"("user_id");
ALTER TABLE "removal_notices" ADD CONSTRAINT "removal_notices_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "alerts" ADD COLUMN "failed_messages" INTEGER NOT NULL DEFAULT 0;

ALTER TABLE "alert_messages" ADD COLUMN "recipient" TEXT COLLATE "C", ADD COLUMN "leased_until" TIMESTAMP(3), ADD COLUMN "locale" TEXT;
UPDATE "alert_messages" SET "recipient" = coalesce("channel_id", "workspace_id" || ' ' || "user_id") FROM "alerts" WHERE "alerts"."id" = "alert_id";
ALTER TABLE "alert_messages" ALTER COLUMN "recipient" SET NOT NULL;
CREATE INDEX "alert_messages_recipient_id_idx" ON "alert_messages"("recipient", "id");

ALTER TABLE "alert_channels" ADD COLUMN "name" TEXT, ADD COLUMN "user_id" TEXT COLLATE "C";

-- Channels that looked the same are numbered from the second on.
UPDATE "alert_channels" SET "name" = "label" || ' (' || "number" || ')'
FROM (SELECT "id", row_number() OVER (PARTITION BY "workspace_id", "label" ORDER BY "id") AS "number" FROM "alert_channels") "numbered"
WHERE "numbered"."id" = "alert_channels"."id" AND "number" > 1;

-- A mail channel belongs to its recipient. The audit log tells who added a webhook, in person or with a key.
UPDATE "alert_channels" "channel" SET "user_id" = (
  SELECT "user_id" FROM "memberships" WHERE "workspace_id" = "channel"."workspace_id" AND "user_id" = CASE "channel"."type"
    WHEN 'email' THEN (SELECT "id" FROM "users" WHERE "email" = "channel"."label")
    ELSE (
      SELECT coalesce("key"."user_id", "actor_id") FROM "audit_entries" "entry" LEFT JOIN "api_keys" "key" ON "key"."id" = "actor_id"
      WHERE "entry"."workspace_id" = "channel"."workspace_id" AND "action" = 'alert.addChannel' AND "target_id" = "channel"."id" LIMIT 1)
  END);

ALTER TABLE "alert_channels" ADD CONSTRAINT "alert_channels_workspace_id_user_id_fkey" FOREIGN KEY ("workspace_id", "user_id") REFERENCES "memberships"("workspace_id", "user_id") ON DELETE CASCADE ON UPDATE CASCADE;
