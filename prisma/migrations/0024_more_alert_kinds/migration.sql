-- Each new kind goes to whoever gets its nearest relative. Requests without a usable signature were part of that one.
UPDATE "alert_channels" SET "kinds" = "kinds" || ARRAY['signatures_unusable'] WHERE 'signatures_rejected' = ANY("kinds");
UPDATE "owner_mail" SET "kinds" = "kinds" || ARRAY['signatures_unusable'] WHERE 'signatures_rejected' = ANY("kinds");
UPDATE "alert_channels" SET "kinds" = "kinds" || ARRAY['events_unrouted'] WHERE 'events_held' = ANY("kinds");
UPDATE "owner_mail" SET "kinds" = "kinds" || ARRAY['events_unrouted'] WHERE 'events_held' = ANY("kinds");
