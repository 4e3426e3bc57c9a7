ALTER TABLE workspaces ADD COLUMN ingest_rate integer, ADD COLUMN suspended_at timestamp(3), ADD COLUMN suspension_reason text;

ALTER TABLE api_keys ADD COLUMN user_id text COLLATE "C",
  ADD FOREIGN KEY (workspace_id, user_id) REFERENCES memberships ON UPDATE CASCADE ON DELETE CASCADE;
-- Until now a workspace had one member, for whom its keys were made.
UPDATE api_keys SET user_id = (SELECT min(user_id) FROM memberships WHERE workspace_id = api_keys.workspace_id);

CREATE TABLE invitations (
  id text COLLATE "C" PRIMARY KEY,
  workspace_id text COLLATE "C" NOT NULL,
  inviter_id text COLLATE "C" NOT NULL,
  email text COLLATE "C",
  role text NOT NULL CHECK (role IN ('owner', 'member', 'viewer')),
  hash text COLLATE "C" NOT NULL,
  expires_at timestamp(3) NOT NULL,
  FOREIGN KEY (workspace_id, inviter_id) REFERENCES memberships ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE UNIQUE INDEX invitations_hash_key ON invitations (hash);
CREATE INDEX invitations_workspace_id_idx ON invitations (workspace_id);
CREATE INDEX audit_entries_workspace_id_actor_id_id_idx ON audit_entries (workspace_id, actor_id, id);
