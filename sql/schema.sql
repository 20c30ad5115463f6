-- Creates the archive, or leaves it as it is. It needs no extension and can share a database with an application.
--
-- Each table and view has the word "toolcalls" in its definition, which is how this script tells its own from a
-- stranger's. Long values come last in each row, so that a query which skips them never reads them.

PRAGMA page_size = 16384; -- takes effect only in a new database

DROP VIEW IF EXISTS temp.toolcalls_guard;
CREATE TEMP VIEW toolcalls_guard (version) AS SELECT NULL;
CREATE TEMP TRIGGER toolcalls_guard INSTEAD OF INSERT ON toolcalls_guard
BEGIN
  SELECT RAISE(ROLLBACK, 'this archive has a newer format: upgrade sqlite-toolcalls. Nothing was changed')
  WHERE NEW.version > 1;
  SELECT RAISE(ROLLBACK, 'a table that the archive needs (such as messages, prompts, sessions or projects) already exists and belongs to another application: use another database, or see recipes/add-tools-to-messages.sql. Nothing was changed')
  FROM main.sqlite_schema
  WHERE type <> 'trigger' AND sql NOT LIKE '%toolcalls%' AND lower(name) IN (
    'sources', 'ingested_files', 'ingest_problems', 'projects', 'sessions', 'prompts', 'messages', 'calls', 'changes',
    'usage', 'usage_totals', 'session_list', 'session_messages');
END;

-- A host that stops at an error stops here; the shell, which carries on, is undone by the same check at the end.
INSERT INTO toolcalls_guard VALUES (NULL);
SAVEPOINT toolcalls_schema;

CREATE TABLE IF NOT EXISTS toolcalls_archive (version INTEGER NOT NULL);
INSERT INTO toolcalls_archive SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM toolcalls_archive);

-- What to ingest: files, folders or globs.
CREATE TABLE IF NOT EXISTS sources (
  path TEXT NOT NULL CONSTRAINT toolcalls PRIMARY KEY ON CONFLICT IGNORE
);

-- How far each file has been read. Delete a row to have its file read again.
CREATE TABLE IF NOT EXISTS ingested_files (
  path TEXT CONSTRAINT toolcalls PRIMARY KEY,
  stamp TEXT NOT NULL,
  checkpoint TEXT
);

CREATE TABLE IF NOT EXISTS ingest_problems (
  id INTEGER CONSTRAINT toolcalls PRIMARY KEY,
  source TEXT NOT NULL,
  line INTEGER,
  kind TEXT NOT NULL,
  message TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS ingest_problems_by_source ON ingest_problems (source);

CREATE TABLE IF NOT EXISTS projects (
  id INTEGER CONSTRAINT toolcalls PRIMARY KEY,
  path TEXT NOT NULL UNIQUE -- '' for sessions that name no working directory
);

CREATE TABLE IF NOT EXISTS sessions (
  session_id TEXT NOT NULL CONSTRAINT toolcalls PRIMARY KEY,
  project_id INTEGER NOT NULL REFERENCES projects,
  format TEXT,
  title TEXT,
  title_rank INTEGER, -- 0 a summary, 1 generated, 2 chosen by the user
  cwd TEXT,
  git_branch TEXT,
  agent_version TEXT,
  created_at TEXT,
  updated_at TEXT
);
CREATE INDEX IF NOT EXISTS sessions_by_project ON sessions (project_id);

CREATE TABLE IF NOT EXISTS prompts (
  id INTEGER CONSTRAINT toolcalls PRIMARY KEY,
  uuid TEXT NOT NULL UNIQUE,
  session_id TEXT NOT NULL,
  created_at TEXT,
  prompt TEXT -- NULL in the one that holds whatever came before a session's first prompt
);
CREATE INDEX IF NOT EXISTS prompts_by_session ON prompts (session_id, created_at);

-- Of two copies of a message, call or change, the archive keeps the one with the higher `completeness`, and of equals
-- the first by `source` and `seq`. So the order in which files are ingested does not matter.
CREATE TABLE IF NOT EXISTS messages (
  id INTEGER CONSTRAINT toolcalls PRIMARY KEY,
  prompt_id INTEGER REFERENCES prompts,
  uuid TEXT UNIQUE, -- for a call, its key in `calls`
  is_user BOOLEAN DEFAULT 0,
  thinking BOOLEAN DEFAULT 0,
  is_todo BOOLEAN DEFAULT 0,
  created_at TEXT,
  session_id TEXT,
  agent_id TEXT,
  parent_tool_use_id TEXT,
  prompt_uuid TEXT,
  source TEXT,
  seq INTEGER,
  completeness INTEGER,
  body TEXT,
  tools JSON,
  media JSON -- a prompt's images; those of a result are in `calls`
);
CREATE INDEX IF NOT EXISTS messages_by_prompt ON messages (prompt_id);
CREATE INDEX IF NOT EXISTS messages_by_session ON messages (session_id, created_at);
CREATE INDEX IF NOT EXISTS messages_to_link ON messages (session_id) WHERE agent_id IS NOT NULL AND prompt_uuid IS NULL;

CREATE TABLE IF NOT EXISTS calls (
  id INTEGER CONSTRAINT toolcalls PRIMARY KEY,
  key TEXT NOT NULL UNIQUE,
  source TEXT,
  line INTEGER,
  seq INTEGER,
  format TEXT,
  session_id TEXT,
  agent_id TEXT,
  tool_use_id TEXT,
  parent_tool_use_id TEXT,
  started_agent_id TEXT,
  name TEXT,
  kind TEXT,
  status TEXT,
  exit_code INTEGER,
  diff_basis TEXT,
  lines_added INTEGER,
  lines_removed INTEGER,
  is_todo BOOLEAN,
  created_at TEXT,
  finished_at TEXT,
  duration_ms INTEGER,
  model TEXT,
  cwd TEXT,
  completeness INTEGER,
  summary TEXT,
  file_path TEXT,
  command TEXT,
  input JSON,
  diff TEXT,
  output TEXT,
  media JSON
);
CREATE INDEX IF NOT EXISTS calls_by_session ON calls (session_id, created_at);
CREATE INDEX IF NOT EXISTS calls_by_started_agent ON calls (started_agent_id) WHERE started_agent_id IS NOT NULL;
CREATE INDEX IF NOT EXISTS calls_to_link ON calls (agent_id) WHERE agent_id IS NOT NULL AND parent_tool_use_id IS NULL;

CREATE TABLE IF NOT EXISTS changes (
  id INTEGER CONSTRAINT toolcalls PRIMARY KEY,
  key TEXT NOT NULL UNIQUE,
  call_key TEXT,
  source TEXT,
  line INTEGER,
  seq INTEGER,
  format TEXT,
  session_id TEXT,
  agent_id TEXT,
  tool_use_id TEXT,
  file_path TEXT,
  moved_to TEXT,
  cwd TEXT,
  operation TEXT,
  diff_basis TEXT,
  lines_added INTEGER,
  lines_removed INTEGER,
  created_at TEXT,
  completeness INTEGER,
  -- The new content is stored as the characters it shares with the old at each end, and what lies between.
  new_head INTEGER,
  new_tail INTEGER,
  new_middle TEXT,
  diff TEXT,
  old_content TEXT,
  new_content TEXT AS (
    substr(ifnull(old_content, ''), 1, new_head) || new_middle || substr(ifnull(old_content, ''), -new_tail, new_tail))
);
CREATE INDEX IF NOT EXISTS changes_by_file ON changes (file_path, created_at);
CREATE INDEX IF NOT EXISTS changes_by_session ON changes (session_id);

CREATE TABLE IF NOT EXISTS usage (
  key TEXT NOT NULL CONSTRAINT toolcalls PRIMARY KEY,
  source TEXT,
  line INTEGER,
  seq INTEGER,
  format TEXT,
  session_id TEXT,
  agent_id TEXT,
  model TEXT,
  created_at TEXT,
  input_tokens INTEGER,
  output_tokens INTEGER,
  cache_read_tokens INTEGER,
  cache_write_tokens INTEGER,
  cache_write_1h_tokens INTEGER,
  reasoning_tokens INTEGER
);
CREATE INDEX IF NOT EXISTS usage_by_session ON usage (session_id);

-- The running totals of streams. What the responses leave of each is a row of `usage`, under the same key.
CREATE TABLE IF NOT EXISTS usage_totals (
  key TEXT NOT NULL CONSTRAINT toolcalls PRIMARY KEY,
  source TEXT,
  line INTEGER,
  seq INTEGER,
  format TEXT,
  session_id TEXT,
  agent_id TEXT,
  model TEXT, -- NULL if it covers every model
  created_at TEXT,
  input_tokens INTEGER,
  output_tokens INTEGER,
  cache_read_tokens INTEGER,
  cache_write_tokens INTEGER,
  cache_write_1h_tokens INTEGER,
  reasoning_tokens INTEGER
);

CREATE VIEW IF NOT EXISTS session_list AS -- toolcalls
SELECT
  s.*,
  p.path AS project_path,
  (SELECT prompt FROM prompts WHERE session_id = s.session_id AND prompt IS NOT NULL
   ORDER BY created_at DESC, id DESC LIMIT 1) AS latest_user_message,
  (SELECT body FROM messages
   WHERE session_id = s.session_id AND agent_id IS NULL AND NOT is_user AND NOT thinking AND tools IS NULL
   ORDER BY created_at DESC, id DESC LIMIT 1) AS latest_agent_message
FROM sessions AS s
JOIN projects AS p ON p.id = s.project_id
ORDER BY s.updated_at DESC, s.session_id;

CREATE VIEW IF NOT EXISTS session_messages AS -- toolcalls
SELECT
  m.session_id, m.id, m.prompt_id, m.uuid, m.is_user, m.thinking, m.is_todo, m.body, m.tools, m.created_at,
  p.prompt AS prompt_text, m.agent_id, m.parent_tool_use_id, m.seq, m.media
FROM messages AS m
LEFT JOIN prompts AS p ON p.id = m.prompt_id
ORDER BY m.created_at DESC, m.id DESC;

INSERT INTO toolcalls_guard SELECT max(version) FROM toolcalls_archive;
RELEASE toolcalls_schema;
DROP VIEW temp.toolcalls_guard;
