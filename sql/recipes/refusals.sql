-- What did a person or a rule refuse, and what was the agent told? The latest come first.
--
-- :session  optional: only this session

SELECT created_at, session_id, name, coalesce(command, file_path, summary) AS wanted, output AS told
FROM calls
WHERE status = 'denied' AND (:session IS NULL OR session_id = :session)
ORDER BY created_at DESC, source, seq DESC;
