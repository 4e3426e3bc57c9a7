CREATE INDEX "attempts_endpoint_id_started_at_idx" ON "attempts"("endpoint_id", "started_at") WHERE ((number > 1) OR (error IS NOT NULL));
