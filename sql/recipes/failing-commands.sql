-- Which commands fail? Failed shell calls by program and subcommand, the commonest first. Needs the extension.
-- A transcript has one status for a whole command line, so a failure counts for each program in it; `alone` counts
-- those with no other suspect. Helpers such as cd, echo and tail count only in a line that has nothing else.
--
-- No parameters.

WITH programs AS (
  SELECT DISTINCT
    c.id, c.session_id, c.created_at, s.program, s.subcommand,
    s.program IN ('cd', 'pushd', 'popd', 'export', 'set', 'source', 'echo', 'printf', 'sleep', 'true', 'head', 'tail',
      'tee', 'wc', 'sort', 'uniq', 'cut', 'tr') AS is_helper
  FROM calls AS c, shell_commands(c.command) AS s
  WHERE c.status = 'error' AND c.kind = 'shell'
),
suspects AS (
  SELECT *, count(*) OVER (PARTITION BY id) = 1 AS is_alone
  FROM (SELECT *, min(is_helper) OVER (PARTITION BY id) AS has_only_helpers FROM programs)
  WHERE is_helper = has_only_helpers
),
counts AS (
  SELECT
    program, subcommand, count(*) AS failures, sum(is_alone) AS alone, count(DISTINCT session_id) AS sessions,
    max(ifnull(created_at, '')), id AS latest
  FROM suspects
  GROUP BY program, subcommand
)
SELECT program, subcommand, failures, alone, sessions, created_at AS last_failed_at, command AS last_command
FROM counts CROSS JOIN calls ON calls.id = latest
ORDER BY failures DESC, program, subcommand;
