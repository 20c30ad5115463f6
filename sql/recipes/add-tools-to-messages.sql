-- How do I show tool calls in an application that has its own `messages`, `prompts` and `sessions`? Adds the columns
-- `tools` and `is_todo`, and a message per call under the prompt that caused it. Needs the extension, and no archive.
--
-- Calls of sessions that the application lacks are skipped; a prompt that it lacks is added. Existing rows stay as
-- they are, except that a call's `tools` is renewed once it has an outcome. Run it again, outside a transaction, to
-- add new calls.
--
-- :path  the transcripts: a file, a folder or a glob

DROP VIEW IF EXISTS temp.toolcalls_guard;
CREATE TEMP VIEW toolcalls_guard (file) AS SELECT NULL;
CREATE TEMP TRIGGER toolcalls_guard INSTEAD OF INSERT ON toolcalls_guard WHEN NEW.file = ''
BEGIN
  SELECT RAISE(ABORT, 'in a database without a file, first run: ALTER TABLE messages ADD COLUMN tools JSON; ALTER TABLE messages ADD COLUMN is_todo BOOLEAN DEFAULT 0');
END;
INSERT INTO toolcalls_guard
SELECT file FROM pragma_database_list
WHERE name = 'main' AND (SELECT count(*) FROM pragma_table_info('messages') WHERE name IN ('tools', 'is_todo')) < 2;
DROP VIEW temp.toolcalls_guard;

DROP TABLE IF EXISTS temp.toolcalls_read;
CREATE TEMP TABLE toolcalls_read AS
SELECT uuid, prompt_uuid, session_id, agent_id, is_user, is_todo, created_at, body, tools
FROM read_transcript_messages(:path)
WHERE is_user OR tools IS NOT NULL;
CREATE INDEX temp.toolcalls_read_prompts ON toolcalls_read (session_id, created_at) WHERE is_user;

-- SQLite has no ADD COLUMN IF NOT EXISTS. So each ALTER goes through a second name for the database, which stands for
-- an empty one if the column is there.
ATTACH (
  SELECT iif(sum(lower(c.name) = 'tools') = 0, file, '')
  FROM pragma_database_list AS d, pragma_table_info('messages', 'main') AS c WHERE d.name = 'main'
) AS toolcalls_target;
CREATE TABLE IF NOT EXISTS toolcalls_target.messages (id);
ALTER TABLE toolcalls_target.messages ADD COLUMN tools JSON;
DETACH toolcalls_target;

ATTACH (
  SELECT iif(sum(lower(c.name) = 'is_todo') = 0, file, '')
  FROM pragma_database_list AS d, pragma_table_info('messages', 'main') AS c WHERE d.name = 'main'
) AS toolcalls_target;
CREATE TABLE IF NOT EXISTS toolcalls_target.messages (id);
ALTER TABLE toolcalls_target.messages ADD COLUMN is_todo BOOLEAN DEFAULT 0;
DETACH toolcalls_target;

-- Reading the database under its first name makes the connection notice the new columns.
SELECT name FROM main.sqlite_schema WHERE name IS NULL;

DROP VIEW IF EXISTS temp.toolcalls_fill;
DROP TABLE IF EXISTS temp.toolcalls_causes;
CREATE TEMP TABLE toolcalls_causes (uuid PRIMARY KEY, session_id, created_at, prompt, prompt_id);
CREATE TEMP VIEW toolcalls_fill (step) AS SELECT NULL;

-- One statement does all the writing, so it happens wholly or not at all.
CREATE TEMP TRIGGER toolcalls_fill INSTEAD OF INSERT ON toolcalls_fill
BEGIN
  -- A subagent that nothing links to a prompt worked for the latest one before it.
  UPDATE toolcalls_read SET prompt_uuid = coalesce(
    (SELECT uuid FROM toolcalls_read AS p
     WHERE toolcalls_read.agent_id IS NOT NULL AND p.is_user AND p.session_id = toolcalls_read.session_id
       AND p.created_at <= toolcalls_read.created_at
     ORDER BY p.created_at DESC LIMIT 1),
    'start:' || session_id)
  WHERE tools IS NOT NULL AND prompt_uuid IS NULL;

  -- The prompts of the transcripts, and one without text for what comes before any.
  INSERT INTO toolcalls_causes (uuid, session_id, created_at, prompt)
  SELECT uuid, session_id, created_at, body FROM toolcalls_read WHERE is_user
  UNION ALL
  SELECT prompt_uuid, session_id, min(created_at), NULL FROM toolcalls_read
  WHERE prompt_uuid = 'start:' || session_id GROUP BY prompt_uuid;

  DELETE FROM toolcalls_causes WHERE session_id NOT IN (SELECT session_id FROM sessions WHERE session_id IS NOT NULL);

  -- The application's prompt is the one that has the user's message, if it has that text or no other such message.
  UPDATE toolcalls_causes SET prompt_id = p.id
  FROM messages AS m JOIN prompts AS p ON p.id = m.prompt_id
  WHERE m.uuid = toolcalls_causes.uuid AND (
    p.prompt = toolcalls_causes.prompt
    OR p.id IN (SELECT prompt_id FROM messages WHERE is_user GROUP BY prompt_id HAVING count(*) = 1));

  -- Or else one with the same text: in turn if both sides have it equally often, otherwise the nearest in time.
  UPDATE toolcalls_causes SET prompt_id = pair.id
  FROM (
    SELECT
      uuid, id,
      iif(ours.times = theirs.times, ours.turn = theirs.turn,
        row_number() OVER (PARTITION BY uuid ORDER BY abs(ours.day - theirs.day), id) = 1
        AND row_number() OVER (PARTITION BY id ORDER BY abs(ours.day - theirs.day), ours.turn) = 1) AS is_match
    FROM (
      SELECT
        uuid, session_id, prompt, julianday(created_at) AS day, count(*) OVER same AS times,
        row_number() OVER (same ORDER BY created_at, rowid) AS turn
      FROM toolcalls_causes WHERE prompt_id IS NULL
      WINDOW same AS (PARTITION BY session_id, prompt)) AS ours
    JOIN (
      SELECT
        id, session_id, prompt, julianday(created_at) AS day, count(*) OVER same AS times,
        row_number() OVER (same ORDER BY julianday(created_at), id) AS turn
      FROM prompts
      WHERE session_id IN (SELECT session_id FROM toolcalls_causes)
        AND id NOT IN (SELECT prompt_id FROM toolcalls_causes WHERE prompt_id IS NOT NULL)
      WINDOW same AS (PARTITION BY session_id, prompt)) AS theirs
      ON theirs.session_id = ours.session_id AND theirs.prompt IS ours.prompt) AS pair
  WHERE pair.uuid = toolcalls_causes.uuid AND is_match;

  -- Or else a new one, if it has a call to hold.
  DELETE FROM toolcalls_causes WHERE prompt_id IS NULL AND uuid NOT IN (
    SELECT prompt_uuid FROM toolcalls_read AS r
    WHERE tools IS NOT NULL AND NOT EXISTS (SELECT 1 FROM messages WHERE uuid = r.uuid));

  INSERT INTO prompts (session_id, prompt, created_at)
  SELECT session_id, prompt, created_at FROM toolcalls_causes WHERE prompt_id IS NULL;

  UPDATE toolcalls_causes SET prompt_id = (
    SELECT max(id) FROM prompts AS p
    WHERE (p.session_id, p.prompt, p.created_at)
      IS (toolcalls_causes.session_id, toolcalls_causes.prompt, toolcalls_causes.created_at))
  WHERE prompt_id IS NULL;

  UPDATE messages SET tools = r.tools
  FROM toolcalls_read AS r
  WHERE r.uuid = messages.uuid AND r.tools ->> 'status' <> 'pending'
    AND iif(json_valid(messages.tools), messages.tools ->> 'status' <> r.tools ->> 'status', 0);

  INSERT INTO messages (prompt_id, uuid, is_user, thinking, is_todo, tools, created_at)
  SELECT c.prompt_id, r.uuid, 0, 0, r.is_todo, r.tools, r.created_at
  FROM toolcalls_read AS r CROSS JOIN toolcalls_causes AS c ON c.uuid = r.prompt_uuid
  WHERE r.tools IS NOT NULL AND NOT EXISTS (SELECT 1 FROM messages WHERE uuid = r.uuid);
END;
INSERT INTO toolcalls_fill VALUES ('fill');

SELECT count(m.uuid) AS calls_in_messages, count(*) - count(m.uuid) AS calls_skipped
FROM toolcalls_read AS r LEFT JOIN messages AS m ON m.uuid = r.uuid
WHERE r.tools IS NOT NULL;

DROP VIEW temp.toolcalls_fill;
DROP TABLE temp.toolcalls_causes;
DROP TABLE temp.toolcalls_read;
