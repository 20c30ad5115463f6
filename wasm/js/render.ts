/** HTML strings, made without a DOM and styled by `toolcalls/style.css`. */

import { run } from "./core.js";
import { bytes, type Input, optionsJson, refuse } from "./input.js";
import type { Format, ToolCall, ToolData, TranscriptMessage } from "./types.js";

export interface RenderOptions {
  layout?: "unified" | "split";
  /** Unfolds or folds every call. Otherwise short diffs, todo lists and images are unfolded. */
  open?: boolean;
  theme?: "auto" | "light" | "dark";
  line_numbers?: boolean;
  /** The most characters drawn of one output, file or diff: 100,000. */
  max_output?: number;
  /** Replaces credentials. It is on for a page and off for a fragment. */
  redact?: boolean;
}

export interface PageOptions extends RenderOptions {
  title?: string;
  format?: Format;
}

/** A message as an application stores it, in the archive's `messages` table. */
export interface Message
  extends Pick<TranscriptMessage, "uuid" | "is_user" | "thinking" | "is_todo" | "body" | "tools"> {
  id: number;
  prompt_id: number;
  created_at: string;
}

/** Tool JSON that another application stored, without `kind` and the other added fields. */
export interface StoredTool {
  name: string;
  status?: string;
  input?: unknown;
}

export type CallLike = ToolData | Partial<ToolCall> | StoredTool;
export type MessageLike = Partial<TranscriptMessage> | Message | CallLike;

/** One call with its result: its tool JSON or its row, as an object or as JSON text. */
export function renderToolCall(call: CallLike | string, options?: RenderOptions): string {
  return run("renderToolCall", (api) => api.render_tool_call(json("call", call), optionsJson(options)));
}

/** A unified diff: its text, or a row that has one. */
export function renderDiff(diff: Input | { diff: string | null }, options?: RenderOptions): string {
  const text = typeof diff === "object" && diff !== null && "diff" in diff ? diff.diff : diff;
  return run("renderDiff", (api) => api.render_diff(bytes("diff", text), optionsJson(options)));
}

/** One prompt, thought, reply or call. */
export function renderMessage(message: MessageLike | string, options?: RenderOptions): string {
  return run("renderMessage", (api) => api.render_message(json("message", message), optionsJson(options)));
}

/** A conversation, with each subagent's rows inside the call that started it. */
export function renderTranscript(rows: readonly MessageLike[], options?: RenderOptions): string {
  return run("renderTranscript", (api) => api.render_transcript(json("rows", rows), optionsJson(options)));
}

/** A transcript, or rows of its messages, as a whole HTML file to share. It is redacted unless asked otherwise. */
export function transcriptHtml(transcript: Input | readonly MessageLike[], options?: PageOptions): string {
  return run("transcriptHtml", (api) => {
    const content = Array.isArray(transcript) ? json("rows", transcript) : bytes("transcript", transcript as Input);
    return api.transcript_html(content, optionsJson(options));
  });
}

/** The text of `toolcalls/style.css`. */
export function stylesheet(): string {
  return run("stylesheet", (api) => api.stylesheet());
}

function json(name: string, value: unknown): Uint8Array {
  if (typeof value === "string") return bytes(name, value);
  return typeof value === "object" ? bytes(name, JSON.stringify(value)) : refuse(name, "an object", value);
}
