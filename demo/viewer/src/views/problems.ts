/** What could not be read, by file. */

import { h } from "../dom";
import type { Problem } from "../source";
import { number } from "../words";
import { empty } from "./parts";

/** A file that is damaged throughout has one for each line. */
const MAX_PER_FILE = 200;

export function problemsPage(problems: readonly Problem[], heading?: string): HTMLElement {
  if (problems.length === 0) return empty("No problems", "Every line was read.");
  const files = Array.from(
    Map.groupBy(problems, ({ source }) => source),
    ([source, own]) => {
      const rest = own.length - MAX_PER_FILE;
      const items = own
        .slice(0, MAX_PER_FILE)
        .map(({ line, kind, message }) =>
          h(
            "li",
            {},
            h("span", "line", line === null ? "File" : `Line ${number(line)}`),
            h("span", {}, message),
            h("span", "badge", kind.replaceAll("_", " ")),
          ),
        );
      return h(
        "section",
        {},
        h("h2", {}, source),
        h("ul", {}, items, rest > 0 && h("li", "more", `and ${number(rest)} more`)),
      );
    },
  );
  const explanation = heading
    ? "This is what stood in the way."
    : "These were skipped or repaired. Everything around them was read.";
  return h("article", "problems", h("h1", {}, heading ?? "Problems while reading"), h("p", {}, explanation), files);
}
