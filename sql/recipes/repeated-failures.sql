-- Where did an agent run a failing command again? Each command that failed more than once in one session.
-- `then_succeeded` says that the same command worked after its last failure.
--
-- :session  optional: only this session

WITH repeats AS (
  SELECT
    session_id, command, count(*) AS failures, output,
    max(printf('%s %s %20d', created_at, source, seq)) AS last_place
  FROM calls
  WHERE status = 'error' AND kind = 'shell' AND (:session IS NULL OR session_id = :session)
  GROUP BY session_id, command
  HAVING count(*) > 1
)
SELECT
  session_id, failures,
  EXISTS (
    SELECT 1 FROM calls
    WHERE session_id = r.session_id AND kind = 'shell' AND status = 'success' AND command = r.command
      AND printf('%s %s %20d', created_at, source, seq) > last_place) AS then_succeeded,
  command, substr(output, -300) AS last_output_end
FROM repeats AS r
ORDER BY failures DESC, session_id, command;
