/** Functions of plain text: diffs and redaction. */

import { run } from "./core.js";
import { bytes, type Input, refuse, string } from "./input.js";

export interface UnifiedDiff {
  diff: string;
  lines_added: number;
  lines_removed: number;
}

export interface DiffLine {
  op: " " | "+" | "-";
  old_line: number | null;
  new_line: number | null;
  text: string;
}

/** A diff that `patch` and `git apply` accept. `path` is `file` and `context` 3 lines unless given. */
export function unifiedDiff(
  oldText: Input | null,
  newText: Input | null,
  path?: string | null,
  context?: number | null,
): UnifiedDiff {
  return run("unifiedDiff", (api) => {
    const lines = context == null ? null : Math.min(context, 2 ** 30);
    if (context != null && !(typeof context === "number" && Number.isInteger(lines) && context >= 0)) {
      refuse("context", "a whole number from 0", context);
    }
    const name = path == null ? null : string("path", path);
    return api.unified_diff(bytes("old", oldText), bytes("new", newText), name, lines)[0];
  });
}

/** Every line of both texts, kept, removed or added. */
export function diffLines(oldText: Input | null, newText: Input | null): DiffLine[] {
  return run("diffLines", (api) => api.diff_lines(bytes("old", oldText), bytes("new", newText)));
}

/** The text with its credentials replaced. JSON stays valid JSON. */
export function redact(text: Input): string;
export function redact(text: Input | null): string | null;
export function redact(text: Input | null): string | null {
  return text === null ? null : run("redact", (api) => api.redact(bytes("text", text)));
}

export function version(): string {
  return run("version", (api) => api.version());
}
