-- Brings the archive up to date with the files that `sources` names. Load the extension and run schema.sql first.
--
-- What changed is first parsed into a temporary table. One statement then moves it into the archive, together with the
-- marks of how far each file was read, so that happens wholly or not at all, whether or not the host stops at an
-- error. The archive is locked for writing only during that statement.

PRAGMA temp.page_size = 65536;
DROP TABLE IF EXISTS temp.toolcalls_staged;
DROP VIEW IF EXISTS temp.toolcalls_read_whole;
DROP VIEW IF EXISTS temp.toolcalls_step;
CREATE TEMP VIEW toolcalls_step (step, version) AS SELECT NULL, NULL;

CREATE TEMP TRIGGER toolcalls_check INSTEAD OF INSERT ON toolcalls_step
BEGIN
  SELECT RAISE(ABORT, 'this archive has a newer format: upgrade sqlite-toolcalls. Nothing was changed')
  WHERE NEW.version > 1;
  SELECT RAISE(ABORT, 'this database holds no archive: run schema.sql first, and heed its errors. Nothing was changed')
  WHERE NOT EXISTS (SELECT 1 FROM main.sqlite_schema WHERE name = 'toolcalls_archive');
END;
INSERT INTO toolcalls_step VALUES ('check', NULL);
INSERT INTO toolcalls_step SELECT 'check', max(version) FROM toolcalls_archive;

CREATE TEMP TABLE toolcalls_staged AS SELECT * FROM read_archive_rows(NULL);
CREATE INDEX temp.toolcalls_staged_by_type ON toolcalls_staged (row_type);
CREATE INDEX temp.toolcalls_staged_prompts ON toolcalls_staged (row_type) WHERE is_user;
CREATE INDEX temp.toolcalls_staged_totals ON toolcalls_staged (row_type) WHERE is_total;
INSERT INTO toolcalls_staged
SELECT * FROM read_archive_rows(
  (SELECT json_group_array(path) FROM sources),
  (SELECT json_group_array(json_array(path, stamp, checkpoint)) FROM ingested_files));

-- A file that was read from its start replaces its own rows, wherever in it they now stand.
CREATE TEMP VIEW toolcalls_read_whole AS SELECT source FROM toolcalls_staged WHERE row_type = 'file' AND NOT was_resumed;

CREATE TEMP TRIGGER toolcalls_store INSTEAD OF INSERT ON toolcalls_step WHEN NEW.step = 'store'
BEGIN
  -- Sessions keep their earliest working directory, their latest branch and their best title.
  INSERT INTO projects (path)
  SELECT ifnull(cwd, '') FROM toolcalls_staged WHERE row_type = 'session'
  ON CONFLICT DO NOTHING;

  INSERT INTO sessions
  SELECT
    session_id, (SELECT id FROM projects WHERE path = ifnull(cwd, '')), format, title, title_rank, cwd, git_branch,
    agent_version, created_at, updated_at
  FROM toolcalls_staged WHERE row_type = 'session'
  ON CONFLICT DO UPDATE SET
    (project_id, cwd, format) = (
      SELECT excluded.project_id, excluded.cwd, excluded.format
      WHERE cwd IS NULL OR (excluded.cwd IS NOT NULL AND excluded.created_at < ifnull(created_at, 'later'))
      UNION ALL SELECT project_id, cwd, format),
    title = iif(excluded.title_rank >= ifnull(title_rank, 0), excluded.title, title),
    title_rank = iif(excluded.title_rank >= ifnull(title_rank, 0), excluded.title_rank, title_rank),
    git_branch = coalesce(iif(excluded.updated_at < updated_at, git_branch, NULL), excluded.git_branch, git_branch),
    agent_version =
      coalesce(iif(excluded.updated_at < updated_at, agent_version, NULL), excluded.agent_version, agent_version),
    created_at = coalesce(min(created_at, excluded.created_at), created_at, excluded.created_at),
    updated_at = coalesce(max(updated_at, excluded.updated_at), updated_at, excluded.updated_at);

  -- Each session gets a prompt without text, for what comes before any other. Unused ones are removed below.
  INSERT INTO prompts (uuid, session_id)
  SELECT 'start:' || session_id, session_id FROM toolcalls_staged WHERE row_type = 'session'
  ON CONFLICT DO NOTHING;

  INSERT INTO prompts (uuid, session_id, created_at, prompt)
  SELECT uuid, session_id, created_at, body FROM toolcalls_staged WHERE row_type = 'message' AND is_user
  ON CONFLICT DO NOTHING;

  INSERT INTO messages (
    prompt_id, uuid, is_user, thinking, is_todo, created_at, session_id, agent_id, parent_tool_use_id, prompt_uuid,
    source, seq, completeness, body, tools, media)
  SELECT
    (SELECT id FROM prompts WHERE uuid = ifnull(s.prompt_uuid, 'start:' || s.session_id)), uuid, is_user, thinking,
    is_todo, created_at, session_id, agent_id, parent_tool_use_id, prompt_uuid, source, seq, completeness, body, tools,
    iif(is_user, media, NULL)
  FROM toolcalls_staged AS s WHERE +row_type IN ('message', 'call')
  ON CONFLICT (uuid) DO UPDATE SET
    prompt_id = iif(excluded.prompt_uuid IS NULL AND prompt_uuid IS NOT NULL, prompt_id, excluded.prompt_id),
    prompt_uuid = ifnull(excluded.prompt_uuid, prompt_uuid), is_todo = excluded.is_todo,
    created_at = excluded.created_at, session_id = excluded.session_id, agent_id = excluded.agent_id,
    parent_tool_use_id = ifnull(excluded.parent_tool_use_id, parent_tool_use_id), source = excluded.source,
    seq = excluded.seq, completeness = excluded.completeness, body = excluded.body, tools = excluded.tools,
    media = ifnull(excluded.media, media)
  WHERE (excluded.completeness, source, seq) >= (completeness, excluded.source, excluded.seq)
    OR (excluded.completeness, excluded.source) = (completeness, source) AND source IN toolcalls_read_whole;

  -- A prompt follows the copy of its message that was kept.
  UPDATE prompts SET (session_id, created_at, prompt) = (m.session_id, m.created_at, m.body)
  FROM messages AS m
  WHERE prompts.uuid IN (SELECT uuid FROM toolcalls_staged WHERE row_type = 'message' AND is_user)
    AND m.uuid = prompts.uuid
    AND (m.session_id, m.created_at, m.body) IS NOT (prompts.session_id, prompts.created_at, prompts.prompt);

  INSERT INTO calls (
    key, source, line, seq, format, session_id, agent_id, tool_use_id, parent_tool_use_id, started_agent_id, name,
    kind, status, exit_code, diff_basis, lines_added, lines_removed, is_todo, created_at, finished_at, duration_ms,
    model, cwd, completeness, summary, file_path, command, input, diff, output, media)
  SELECT
    key, source, line, seq, format, session_id, agent_id, tool_use_id, parent_tool_use_id, started_agent_id, name,
    kind, status, exit_code, diff_basis, lines_added, lines_removed, is_todo, created_at, finished_at, duration_ms,
    model, cwd, completeness, summary, file_path, command, input, diff, output, media
  FROM toolcalls_staged WHERE row_type = 'call'
  ON CONFLICT (key) DO UPDATE SET
    source = excluded.source, line = excluded.line, seq = excluded.seq, format = excluded.format,
    session_id = excluded.session_id, agent_id = excluded.agent_id, tool_use_id = excluded.tool_use_id,
    parent_tool_use_id = ifnull(excluded.parent_tool_use_id, parent_tool_use_id),
    started_agent_id = excluded.started_agent_id, name = excluded.name, kind = excluded.kind,
    status = excluded.status, exit_code = excluded.exit_code, diff_basis = excluded.diff_basis,
    lines_added = excluded.lines_added, lines_removed = excluded.lines_removed, is_todo = excluded.is_todo,
    created_at = excluded.created_at, finished_at = excluded.finished_at, duration_ms = excluded.duration_ms,
    model = excluded.model, cwd = excluded.cwd, completeness = excluded.completeness, summary = excluded.summary,
    file_path = excluded.file_path, command = excluded.command, input = excluded.input, diff = excluded.diff,
    output = excluded.output, media = ifnull(excluded.media, media)
  WHERE (excluded.completeness, source, seq) >= (completeness, excluded.source, excluded.seq)
    OR (excluded.completeness, excluded.source) = (completeness, source) AND source IN toolcalls_read_whole;

  INSERT INTO changes (
    key, call_key, source, line, seq, format, session_id, agent_id, tool_use_id, file_path, moved_to, cwd, operation,
    diff_basis, lines_added, lines_removed, created_at, completeness, new_head, new_tail, new_middle, diff,
    old_content)
  SELECT
    key, call_key, source, line, seq, format, session_id, agent_id, tool_use_id, file_path, moved_to, cwd, operation,
    diff_basis, lines_added, lines_removed, created_at, completeness, new_head, new_tail, new_middle, diff,
    old_content
  FROM toolcalls_staged WHERE row_type = 'change'
  ON CONFLICT (key) DO UPDATE SET
    call_key = excluded.call_key, source = excluded.source, line = excluded.line, seq = excluded.seq,
    format = excluded.format, session_id = excluded.session_id, agent_id = excluded.agent_id,
    tool_use_id = excluded.tool_use_id, file_path = excluded.file_path, moved_to = excluded.moved_to,
    cwd = excluded.cwd, operation = excluded.operation, diff_basis = excluded.diff_basis,
    lines_added = excluded.lines_added, lines_removed = excluded.lines_removed, created_at = excluded.created_at,
    completeness = excluded.completeness, new_head = excluded.new_head, new_tail = excluded.new_tail,
    new_middle = excluded.new_middle, diff = excluded.diff, old_content = excluded.old_content
  WHERE (excluded.completeness, source, seq) >= (completeness, excluded.source, excluded.seq)
    OR (excluded.completeness, excluded.source) = (completeness, source) AND source IN toolcalls_read_whole;

  -- A response's counters only grow.
  INSERT INTO usage
  SELECT
    key, source, line, seq, format, session_id, agent_id, model, created_at, input_tokens, output_tokens,
    cache_read_tokens, cache_write_tokens, cache_write_1h_tokens, reasoning_tokens
  FROM toolcalls_staged WHERE row_type = 'usage' AND NOT is_total
  ON CONFLICT (key) DO UPDATE SET
    input_tokens = max(input_tokens, excluded.input_tokens),
    output_tokens = max(output_tokens, excluded.output_tokens),
    cache_read_tokens = max(cache_read_tokens, excluded.cache_read_tokens),
    cache_write_tokens = max(cache_write_tokens, excluded.cache_write_tokens),
    cache_write_1h_tokens = max(cache_write_1h_tokens, excluded.cache_write_1h_tokens),
    reasoning_tokens = max(reasoning_tokens, excluded.reasoning_tokens),
    (source, line, seq, format, session_id, agent_id, created_at) = (
      SELECT excluded.source, excluded.line, excluded.seq, excluded.format, excluded.session_id, excluded.agent_id,
        ifnull(excluded.created_at, created_at)
      WHERE excluded.source < source
      UNION ALL SELECT source, line, seq, format, session_id, agent_id, ifnull(created_at, excluded.created_at));

  INSERT INTO usage_totals
  SELECT
    key, source, line, seq, format, session_id, agent_id, model, created_at, input_tokens, output_tokens,
    cache_read_tokens, cache_write_tokens, cache_write_1h_tokens, reasoning_tokens
  FROM toolcalls_staged WHERE row_type = 'usage' AND is_total
  ON CONFLICT (key) DO UPDATE SET
    input_tokens = max(input_tokens, excluded.input_tokens),
    output_tokens = max(output_tokens, excluded.output_tokens),
    cache_read_tokens = max(cache_read_tokens, excluded.cache_read_tokens),
    cache_write_tokens = max(cache_write_tokens, excluded.cache_write_tokens),
    cache_write_1h_tokens = max(cache_write_1h_tokens, excluded.cache_write_1h_tokens),
    reasoning_tokens = max(reasoning_tokens, excluded.reasoning_tokens);

  -- Of a running total, `usage` holds what the session's responses leave over.
  DELETE FROM usage WHERE key IN (
    SELECT key FROM usage_totals WHERE session_id IN (SELECT session_id FROM toolcalls_staged WHERE row_type = 'usage'));

  INSERT INTO usage
  SELECT
    t.key, t.source, t.line, t.seq, t.format, t.session_id, t.agent_id, t.model, t.created_at,
    max(0, t.input_tokens - ifnull(sum(u.input_tokens), 0)) AS input,
    max(0, t.output_tokens - ifnull(sum(u.output_tokens), 0)) AS output,
    max(0, t.cache_read_tokens - ifnull(sum(u.cache_read_tokens), 0)) AS reads,
    max(0, t.cache_write_tokens - ifnull(sum(u.cache_write_tokens), 0)) AS writes,
    max(0, t.cache_write_1h_tokens - ifnull(sum(u.cache_write_1h_tokens), 0)) AS long_writes,
    max(0, t.reasoning_tokens - ifnull(sum(u.reasoning_tokens), 0)) AS reasoning
  FROM usage_totals AS t
  LEFT JOIN usage AS u ON u.session_id = t.session_id AND (t.model IS NULL OR u.model = t.model)
  WHERE t.session_id IN (SELECT session_id FROM toolcalls_staged WHERE row_type = 'usage')
  GROUP BY t.key
  HAVING input + output + reads + writes + long_writes + reasoning > 0;

  -- A subagent's file and the call that started it may arrive in different runs, in either order.
  UPDATE calls SET parent_tool_use_id = launch.tool_use_id
  FROM calls AS launch
  WHERE calls.session_id IN (SELECT session_id FROM toolcalls_staged WHERE row_type = 'session')
    AND calls.agent_id IS NOT NULL AND calls.parent_tool_use_id IS NULL AND launch.started_agent_id = calls.agent_id;

  UPDATE messages
  SET
    parent_tool_use_id = launch.tool_use_id, prompt_uuid = ifnull(messages.prompt_uuid, its.prompt_uuid),
    prompt_id = iif(messages.prompt_uuid IS NULL, its.prompt_id, messages.prompt_id)
  FROM calls AS launch JOIN messages AS its ON its.uuid = launch.key
  WHERE messages.session_id IN (SELECT session_id FROM toolcalls_staged WHERE row_type = 'session')
    AND messages.agent_id IS NOT NULL AND (messages.prompt_uuid IS NULL OR messages.parent_tool_use_id IS NULL)
    AND launch.started_agent_id = messages.agent_id;

  -- Until that call is known, its work hangs under the session's latest prompt before it.
  UPDATE messages SET prompt_id = (
    SELECT id FROM prompts AS p
    WHERE p.session_id = messages.session_id AND (p.created_at <= messages.created_at OR p.prompt IS NULL)
    ORDER BY p.created_at DESC, p.id DESC LIMIT 1)
  WHERE session_id IN (SELECT session_id FROM toolcalls_staged WHERE row_type = 'session')
    AND agent_id IS NOT NULL AND prompt_uuid IS NULL;

  DELETE FROM prompts
  WHERE uuid IN (SELECT 'start:' || session_id FROM toolcalls_staged WHERE row_type = 'session')
    AND NOT EXISTS (SELECT 1 FROM messages WHERE prompt_id = prompts.id);

  DELETE FROM projects WHERE NOT EXISTS (SELECT 1 FROM sessions WHERE project_id = projects.id);

  -- A file's problems are those of its latest reading. What could not be read has been tried again.
  DELETE FROM ingest_problems
  WHERE kind = 'unreadable'
    OR source IN toolcalls_read_whole
    OR kind = 'unfinished_record' AND source IN (SELECT source FROM toolcalls_staged WHERE row_type = 'file');

  -- A result without a call is left out: its call may be in the part of the file that an earlier run read.
  INSERT INTO ingest_problems (source, line, kind, message)
  SELECT source, line, kind, message FROM toolcalls_staged WHERE row_type = 'problem' AND kind <> 'orphan_result'
  ON CONFLICT DO NOTHING;

  INSERT INTO ingested_files
  SELECT source, stamp, checkpoint FROM toolcalls_staged WHERE row_type = 'file' AND stamp IS NOT NULL
  ON CONFLICT DO UPDATE SET stamp = excluded.stamp, checkpoint = excluded.checkpoint;
END;
INSERT INTO toolcalls_step SELECT 'store', max(version) FROM toolcalls_archive;

DROP VIEW temp.toolcalls_step;
DROP VIEW temp.toolcalls_read_whole;
DROP TABLE temp.toolcalls_staged;

SELECT source AS unreadable, message FROM ingest_problems
WHERE kind = 'unreadable' OR kind IN ('not_a_transcript', 'unsupported') AND source IN (SELECT path FROM sources);
