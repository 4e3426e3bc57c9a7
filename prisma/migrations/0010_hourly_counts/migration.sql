CREATE INDEX "source_counts_at_idx" ON "source_counts"("at") WHERE (at <> date_trunc('hour'::text, at));

CREATE INDEX "endpoint_counts_at_idx" ON "endpoint_counts"("at") WHERE (at <> date_trunc('hour'::text, at));
