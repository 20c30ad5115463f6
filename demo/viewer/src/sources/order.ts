/** Rows arrive as they are completed, and from several files. This puts them back in the order they happened in. */

import type { Row } from "../source";

/** Each file's rows stay together: the main agent's files first, then subagents', each kind by when it starts. */
export function inOrder(rows: readonly Row[]): Row[] {
  const files = [...Map.groupBy(rows, (row) => row.source).values()].map((own) => ({
    rows: own.sort((a, b) => a.seq - b.seq),
    isSubagent: own.every((row) => row.agent_id !== null),
    start: own.find((row) => row.created_at)?.created_at ?? "",
  }));
  files.sort((a, b) => Number(a.isSubagent) - Number(b.isSubagent) || a.start.localeCompare(b.start));
  return files.flatMap((file) => file.rows);
}
