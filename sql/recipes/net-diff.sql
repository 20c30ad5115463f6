-- What did a session change in all? One patch for `git apply`, from each file as the session found it to the file as
-- it left it. Lines starting with # come first, and name the files that are left out or were also changed otherwise.
-- Needs the extension.
--
-- :session  the session's id
-- :root     optional: the folder that the patch is for. Default: the session's working directory

WITH root AS MATERIALIZED (
  SELECT rtrim(iif(folder GLOB '/*', folder, replace(folder, '\', '/')), '/') || '/' AS prefix
  FROM (SELECT ifnull(:root, cwd) AS folder FROM sessions WHERE session_id = :session)
),
steps AS MATERIALIZED (
  SELECT
    path, operation, old_content, new_content,
    row_number() OVER file = 1 AS is_first, lead(1) OVER file IS NULL AS is_last,
    iif(
      lag(operation) OVER file = 'delete', operation <> 'create',
      row_number() OVER file > 1 AND operation = 'create' OR old_content <> lag(new_content) OVER file
    ) AS changed_outside
  FROM (
    SELECT
      iif(path GLOB '/*', path, replace(path, '\', '/')) AS path, operation, old_content, new_content, created_at,
      source, seq, change_id
    FROM file_versions WHERE session_id = :session)
  WINDOW file AS (PARTITION BY path ORDER BY created_at, source, seq, change_id)
),
files AS (
  SELECT
    path,
    CASE
      WHEN instr(path || '/', '/../') OR path GLOB '../*' THEN NULL
      WHEN instr(path, prefix) = 1 THEN substr(path, length(prefix) + 1)
      WHEN prefix IS NULL THEN ltrim(path, '/')
    END AS name,
    max(is_first AND operation = 'create') AS is_new, max(iif(is_first, old_content, NULL)) AS old,
    max(is_last AND operation = 'delete') AS is_gone, max(iif(is_last, new_content, NULL)) AS new,
    max(changed_outside) AS changed_outside
  FROM steps, root
  GROUP BY path
),
judged AS MATERIALIZED (
  SELECT
    *,
    CASE
      WHEN name IS NULL THEN 'it is outside ' || ifnull(json_quote((SELECT prefix FROM root)), 'the folder')
      WHEN old IS NULL AND NOT is_new THEN 'its content before the session is unknown'
      WHEN new IS NULL AND NOT is_gone THEN 'its content after the session is unknown'
    END AS left_out,
    -- `a/NAME`, quoted as git wants it. It is the first line of any diff, less the four characters that open it.
    (SELECT substr(diff, 5, instr(diff, char(10)) - 5) FROM unified_diff('', 'x', name)) AS a
  FROM files
  WHERE NOT (is_new AND is_gone)
),
patches AS (
  SELECT
    path, is_new, is_gone, a, substr(a, 1, instr(a, 'a') - 1) || 'b' || substr(a, instr(a, 'a') + 1) AS b,
    (SELECT substr(diff, instr(diff, '@@')) FROM unified_diff(old, new)) AS hunks
  FROM judged
  WHERE left_out IS NULL AND old IS NOT new
),
lines (part, path, text) AS (
  SELECT 1, path, '# Left out ' || json_quote(path) || ': ' || left_out || char(10)
  FROM judged WHERE left_out IS NOT NULL
  UNION ALL
  SELECT 2, path, '# ' || json_quote(path) || ' also changed between the edits; that is included' || char(10)
  FROM judged WHERE left_out IS NULL AND changed_outside
  UNION ALL
  SELECT
    3, path,
    'diff --git ' || rtrim(a, char(9)) || ' ' || rtrim(b, char(9)) || char(10)
      || CASE WHEN is_new THEN 'new file mode 100644' || char(10)
              WHEN is_gone THEN 'deleted file mode 100644' || char(10) ELSE '' END
      || iif(hunks = '', '',
        '--- ' || iif(is_new, '/dev/null', a) || char(10)
        || '+++ ' || iif(is_gone, '/dev/null', b) || char(10) || hunks)
  FROM patches
  ORDER BY 1, 2
)
SELECT ifnull(group_concat(text, ''), '') AS patch FROM lines HAVING EXISTS (SELECT 1 FROM root);
