ALTER TABLE "workspaces" ADD COLUMN "deleted_at" TIMESTAMP(3);
