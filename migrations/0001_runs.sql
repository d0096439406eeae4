-- The run list. Each run's own truth is in its Durable Object; this is a copy for finding it.
CREATE TABLE runs (
  owner TEXT NOT NULL,
  created_at TEXT NOT NULL,
  id TEXT NOT NULL,
  status TEXT NOT NULL,
  profile TEXT,
  labels TEXT NOT NULL,
  run TEXT NOT NULL,
  PRIMARY KEY (owner, created_at, id)
) WITHOUT ROWID;
