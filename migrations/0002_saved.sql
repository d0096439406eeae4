-- What owners keep by name: strategies, presets, schedules and the list of profiles.
CREATE TABLE saved (
  owner TEXT NOT NULL,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  body TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  PRIMARY KEY (owner, kind, name)
) WITHOUT ROWID;
