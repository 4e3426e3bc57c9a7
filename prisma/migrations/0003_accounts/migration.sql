ALTER TABLE users
  ALTER COLUMN password_hash DROP NOT NULL,
  ADD COLUMN verified_at timestamp(3),
  ADD COLUMN locale text NOT NULL DEFAULT 'en';

CREATE INDEX sessions_expires_at_idx ON sessions (expires_at);

CREATE TABLE account_tokens (
  hash text COLLATE "C" PRIMARY KEY,
  user_id text COLLATE "C" NOT NULL REFERENCES users ON DELETE CASCADE ON UPDATE CASCADE,
  purpose text NOT NULL,
  expires_at timestamp(3) NOT NULL
);
CREATE INDEX account_tokens_user_id_idx ON account_tokens (user_id);

CREATE TABLE identities (
  issuer text COLLATE "C" NOT NULL,
  subject text COLLATE "C" NOT NULL,
  user_id text COLLATE "C" NOT NULL REFERENCES users ON DELETE CASCADE ON UPDATE CASCADE,
  PRIMARY KEY (issuer, subject)
);
CREATE INDEX identities_user_id_idx ON identities (user_id);

CREATE UNLOGGED TABLE rate_limits (
  key text COLLATE "C" PRIMARY KEY,
  used integer NOT NULL,
  expires_at timestamp(3) NOT NULL
);
