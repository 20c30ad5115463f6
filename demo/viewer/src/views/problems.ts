/** What could not be read, by file. */

import { h } from "../dom";
import type { Problem, Source } from "../source";
import { number } from "../words";
import { empty } from "./parts";

/** A file that is damaged throughout has one for each line. */
const MAX_PER_FILE = 200;

export function problemsPage(problems: readonly Problem[]): HTMLElement {
  if (problems.length === 0) return empty("No problems", "Every line was read.");
  return page("Problems while reading", "These were skipped or repaired. Everything around them was read.", problems);
}

export function noSessionsPage({ name, problems }: Source): HTMLElement {
  if (problems.length === 0) return empty("No sessions", `${name} is empty.`);
  return page("No sessions", `Nothing in ${name} could be read as a transcript.`, problems);
}

function page(heading: string, explanation: string, problems: readonly Problem[]): HTMLElement {
  const files = Array.from(Map.groupBy(problems, ({ source }) => source).values(), fileSection);
  return h("article", "problems", h("h1", {}, heading), h("p", {}, explanation), files);
}

function fileSection(problems: Problem[]): HTMLElement {
  const item = ({ line, message }: Problem) => h("li", {}, h("span", {}, line ? `Line ${line}` : "File"), message);
  const rest = problems.length - MAX_PER_FILE;
  const more = rest > 0 && h("li", {}, h("span", {}, `and ${number(rest)} more`));
  return h(
    "section",
    {},
    h("h2", {}, problems[0]?.source),
    h("ul", {}, problems.slice(0, MAX_PER_FILE).map(item), more),
  );
}
