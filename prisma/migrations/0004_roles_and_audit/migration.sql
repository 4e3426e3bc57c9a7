-- Until now a workspace's only member was the user who made it.
ALTER TABLE memberships ADD COLUMN role text NOT NULL DEFAULT 'owner' CHECK (role IN ('owner', 'member', 'viewer'));
ALTER TABLE memberships ALTER COLUMN role DROP DEFAULT;

CREATE TABLE audit_entries (
  id text COLLATE "C" PRIMARY KEY,
  workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON UPDATE CASCADE ON DELETE CASCADE,
  actor_type text NOT NULL,
  actor_id text COLLATE "C",
  actor_name text,
  action text NOT NULL,
  target_id text COLLATE "C" NOT NULL,
  details jsonb NOT NULL,
  created_at timestamp(3) NOT NULL
);
CREATE INDEX audit_entries_workspace_id_id_idx ON audit_entries (workspace_id, id);
