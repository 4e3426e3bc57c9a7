-- The default, pglz, takes most of the time of storing a large body. Stored bodies stay as they are.
DO $$ BEGIN
  ALTER TABLE "payloads" ALTER "body" SET COMPRESSION lz4;
  ALTER TABLE "rejections" ALTER "body" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
  NULL; -- The embedded database is built without it.
END $$;
