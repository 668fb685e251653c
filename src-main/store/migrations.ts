/**
 * Migration N takes the store from format N to N + 1, and the format is kept in `PRAGMA user_version`.
 * A released migration is never edited: add another.
 */
export const MIGRATIONS: string[] = [
  `
  CREATE TABLE conversations (
    handle        TEXT PRIMARY KEY,
    provider      TEXT NOT NULL,
    session_id    TEXT,             -- NULL while pending
    directory     TEXT,             -- from the agent's own record only
    setup         TEXT NOT NULL DEFAULT '{"args":[],"env":{}}',
    name          TEXT NOT NULL,
    name_folded   TEXT NOT NULL,
    name_source   TEXT NOT NULL,
    name_revision INTEGER NOT NULL,
    renamed_at    INTEGER NOT NULL, -- 0 for an imported name of unknown date
    from_file     INTEGER NOT NULL DEFAULT 0,
    updated_at    INTEGER NOT NULL,
    title_starts  INTEGER NOT NULL DEFAULT 0,
    title_prompt  TEXT,             -- only while a start is still to come
    title_due_at  INTEGER,
    sync          TEXT,
    sync_reason   TEXT,
    sync_cycles   INTEGER NOT NULL DEFAULT 0,
    sync_due_at   INTEGER,
    UNIQUE (session_id, provider)
  ) STRICT;
  CREATE INDEX conversations_by_name ON conversations (name_folded);
  CREATE INDEX titles_due ON conversations (title_due_at) WHERE title_due_at IS NOT NULL;
  CREATE INDEX writes_due ON conversations (sync_due_at) WHERE sync_due_at IS NOT NULL;

  -- Who was about to give an agent a title, for the stores that do not record it.
  CREATE TABLE title_marks (
    handle TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    text   TEXT NOT NULL,
    at     INTEGER NOT NULL,
    by     TEXT NOT NULL
  ) STRICT;
  CREATE INDEX title_marks_by_handle ON title_marks (handle);

  CREATE TABLE answered_offers (offer TEXT PRIMARY KEY) STRICT;

  -- Pending handles that were bound to a conversation that already had one.
  CREATE TABLE merged_handles (
    merged TEXT PRIMARY KEY,
    handle TEXT NOT NULL REFERENCES conversations
  ) STRICT;

  CREATE TABLE panes (
    id        TEXT PRIMARY KEY,
    kind      TEXT NOT NULL,
    cwd       TEXT NOT NULL,
    args      TEXT NOT NULL,        -- JSON array
    env       TEXT NOT NULL,        -- JSON object: where the agent keeps its config, never a secret
    handle    TEXT UNIQUE REFERENCES conversations,
    label     TEXT,                 -- JSON Name, on plain panes
    exit_code INTEGER
  ) STRICT;

  CREATE TABLE tabs (
    id              TEXT PRIMARY KEY,
    position        INTEGER NOT NULL,
    layout          TEXT NOT NULL,  -- JSON Layout
    source_pane_id  TEXT REFERENCES panes DEFERRABLE INITIALLY DEFERRED,
    focused_pane_id TEXT NOT NULL REFERENCES panes DEFERRABLE INITIALLY DEFERRED,
    label           TEXT,           -- JSON Name, on plain tabs
    active          INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE recent_folders (
    path    TEXT PRIMARY KEY,
    used_at INTEGER NOT NULL
  ) STRICT;
  `,
]
