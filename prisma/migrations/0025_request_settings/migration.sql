CREATE TABLE "request_settings" (
    "id" TEXT COLLATE "C" NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "url" TEXT COLLATE "C" NOT NULL,
    "details" JSONB NOT NULL,

    CONSTRAINT "request_settings_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "request_settings_endpoint_id_idx" ON "request_settings"("endpoint_id");

ALTER TABLE "request_settings" ADD CONSTRAINT "request_settings_endpoint_id_fkey"
  FOREIGN KEY ("endpoint_id") REFERENCES "endpoints"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Earlier attempts keep null: what their endpoints' settings were is not known.
ALTER TABLE "attempts" ADD COLUMN "settings_id" TEXT COLLATE "C";
