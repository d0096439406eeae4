-- What the chat hooks remember between deliveries, such as the run that a thread belongs to. Oldest rows come first.
CREATE TABLE chat (
  key TEXT NOT NULL UNIQUE,
  value TEXT NOT NULL,
  saved_at INTEGER NOT NULL
);
