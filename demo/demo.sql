-- Run from the repository's root by `make demo`. Put '~/.claude/projects' in place of 'demo/transcripts' to see your own.
.load dist/toolcalls
.mode box

.print "\nEvery call, paired with its result"
SELECT name, status, duration_ms AS ms, substr(summary, 1, 48) AS summary FROM read_tool_calls('demo/transcripts');

.print "\nThe edits, as diffs that apply"
.mode list
.headers off
SELECT diff FROM read_tool_calls('demo/transcripts') WHERE kind = 'edit';
.mode box

.print "The same transcripts, kept in an archive"
.read sql/schema.sql
INSERT INTO sources (path) VALUES ('demo/transcripts');
.read sql/ingest.sql
SELECT
  title,
  project_path,
  (SELECT count(*) FROM calls WHERE session_id = s.session_id) AS calls,
  (SELECT sum(output_tokens) FROM usage WHERE session_id = s.session_id) AS output_tokens
FROM session_list AS s;
