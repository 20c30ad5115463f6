/** Text to find, as typed. A row matches if each word is somewhere in it, in either case. */

import type { Row } from "./source";

const EXCERPT = { before: 40, length: 200 };

export class Query {
  readonly #words: RegExp[];

  constructor(text: string) {
    const words = text.split(/\s+/).filter(Boolean);
    this.#words = words.map((word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i"));
  }

  get isEmpty(): boolean {
    return this.#words.length === 0;
  }

  matches(row: Row): boolean {
    const texts = this.isEmpty ? [] : textsOf(row);
    return this.#words.every((word) => texts.some((text) => word.test(text)));
  }

  /** Where the words are in `text`. */
  *places(text: string): Generator<{ start: number; end: number }> {
    if (this.isEmpty) return;
    const anyWord = new RegExp(this.#words.map((word) => word.source).join("|"), "gi");
    for (const { index, 0: found } of text.matchAll(anyWord)) yield { start: index, end: index + found.length };
  }

  /** The text around the first match in a row. */
  excerpt(row: Row): string {
    for (const text of textsOf(row)) {
      for (const { start } of this.places(text)) {
        const from = Math.max(0, start - EXCERPT.before);
        return (from > 0 ? "…" : "") + text.slice(from, from + EXCERPT.length);
      }
    }
    return "";
  }
}

/** What a person wrote or was shown: values, without the names of fields, ids and statuses. */
function textsOf({ body, tools, input, output, diff }: Row): string[] {
  if (!tools) return [body ?? ""];
  const content = "content" in tools ? tools.content : null;
  const values: unknown[] = [output ?? tools.output, content, diff, input ?? tools.input, tools.name];
  const texts: string[] = [];
  for (const value of values) {
    if (typeof value === "string") texts.push(value);
    else if (value && typeof value === "object") for (const inner of Object.values(value)) values.push(inner);
  }
  return texts;
}
