/** The conversation, whole or cut down to the rows that the filters let through. */

import { button, h, onTyped, show } from "../dom";
import { Query } from "../query";
import { type Route, replaceRoute } from "../route";
import type { Row } from "../source";
import { count, number } from "../words";
import { highlight } from "./highlight";
import { empty, nothing, type Shown, searchField, searchInput, type Tab } from "./parts";
import { transcriptElement } from "./transcript";

const STATUS_NAMES = new Map([
  ["success", "Succeeded"],
  ["error", "Failed"],
  ["denied", "Denied"],
  ["interrupted", "Interrupted"],
  ["pending", "Pending"],
]);

const filterKey = ({ find, tool, status }: Route) =>
  find || tool || status ? JSON.stringify([find, tool, status]) : "";

export class ConversationTab implements Tab {
  readonly element = h("section", "tab conversation");
  readonly #find = searchInput("Find");
  readonly #tool = h("select", { "aria-label": "Tool" });
  readonly #status = h("select", { "aria-label": "Status" });
  readonly filters = h("div", { class: "filters", role: "search" }, searchField(this.#find), this.#tool, this.#status);
  readonly #tally = h("span", { role: "status" });
  readonly #notice = h("p", "tally", this.#tally, this.#clearButton("link"));
  readonly #noMatches = empty("No matches", "Nothing in this session passes the filters.", this.#clearButton(""));
  #query = Query.phrase("");
  #transcript = transcriptElement();
  #shown: Shown | undefined;
  /** The `uuid` of a call to scroll to, once it has been read. */
  #target: string | undefined;

  constructor() {
    onTyped(this.#find, () => this.#applyFilters());
    this.#tool.onchange = this.#status.onchange = () => this.#applyFilters();
  }

  focusFind(): void {
    this.#find.select();
    this.#find.focus();
  }

  draw(shown: Shown): void {
    const { contents, route } = shown;
    if (route !== this.#shown?.route) this.#follow(route);
    this.#shown = shown;
    this.#listChoices(contents.rows, route);
    nameRepeatedCalls(contents.rows);

    const rows = this.#filter(contents.rows, route);
    this.#transcript.messages = rows;
    this.#tally.textContent = `${number(rows.length)} of ${count(contents.rows.length, "message")}`;
    if (rows.length > 0) show(this.element, filterKey(route) && this.#notice, this.#transcript);
    else if (contents.rows.length > 0) show(this.element, this.#noMatches);
    else show(this.element, nothing(contents, "No messages", "This session holds no prompt, reply or call."));

    const target = this.#target ? rows.find(({ uuid }) => uuid === this.#target) : undefined;
    if (target?.tools) this.#transcript.reveal(callId(target));
    if (target) this.#target = undefined;
  }

  #follow(route: Route): void {
    this.#target = route.row;
    // A route that changes for another reason must not wipe out what is being typed.
    const find = route.find ?? "";
    if (find !== (this.#shown?.route.find ?? "") && find !== this.#find.value.trim()) this.#find.value = find;
    if (filterKey(route) === filterKey(this.#shown?.route ?? {})) return;
    // A new element forgets what the last search unfolded.
    this.#transcript = transcriptElement();
    this.#transcript.classList.toggle("searched", Boolean(route.find));
    if (route.find) highlight(this.#transcript, () => this.#query);
    scrollTo(0, 0);
  }

  /** Finds the text as it was typed, and failing that its words. */
  #filter(all: readonly Row[], { find = "", tool, status, row: wanted }: Route): Row[] {
    const rows = all.filter(({ tools }) => (!tool || tools?.name === tool) && (!status || tools?.status === status));
    this.#query = Query.phrase(find);
    const exact = rows.filter((row) => this.#query.matches(row));
    if (exact.some(({ uuid }) => !wanted || uuid === wanted)) return exact;
    this.#query = Query.words(find);
    // The archive's index also finds words that are spelled a little differently.
    return rows.filter((row) => row.uuid === wanted || this.#query.matches(row));
  }

  #listChoices(rows: readonly Row[], { tool, status }: Route): void {
    const calls = rows.flatMap((row) => row.tools ?? []);
    setChoices(
      this.#tool,
      "All tools",
      Map.groupBy(calls, (call) => call.name),
      tool,
      (name) => name,
    );
    setChoices(
      this.#status,
      "Any status",
      Map.groupBy(calls, (call) => call.status),
      status,
      (name) => STATUS_NAMES.get(name) ?? name,
    );
  }

  #applyFilters(): void {
    const filters = { find: this.#find.value.trim(), tool: this.#tool.value, status: this.#status.value };
    if (filterKey(filters)) replaceRoute({ session: this.#shown?.summary.session_id, ...filters });
    else this.#clear();
  }

  #clearButton(look: string): HTMLElement {
    return button(look, () => this.#clear(), "Show everything");
  }

  /** Goes back to the whole conversation, at the first call that is on the screen. */
  #clear(): void {
    const top = this.filters.getBoundingClientRect().bottom;
    const cards = [...(this.#transcript.shadowRoot?.querySelectorAll<HTMLElement>("[data-id]") ?? [])];
    const id = cards.find((card) => card.getBoundingClientRect().bottom > top + 32)?.dataset.id;
    const row = this.#shown?.contents.rows.find((row) => callId(row) === id);
    replaceRoute({ session: this.#shown?.summary.session_id, row: row?.uuid });
  }
}

const callId = (row: Row) => row.tool_use_id ?? row.tools?.tool_use_id ?? "";

/** Some agents use an id again in every turn. A call can only be scrolled to by one that is its own. */
function nameRepeatedCalls(rows: readonly Row[]): void {
  const taken = new Set<string>();
  for (const row of rows) {
    if (row.tools && taken.has(callId(row))) row.tool_use_id = row.uuid;
    taken.add(callId(row));
  }
}

function setChoices(
  select: HTMLSelectElement,
  all: string,
  groups: Map<string, unknown[]>,
  chosen: string | undefined,
  label: (value: string) => string,
): void {
  if (chosen && !groups.has(chosen)) groups.set(chosen, []);
  const commonestFirst = [...groups].sort(([, a], [, b]) => b.length - a.length);
  const options = commonestFirst.map(
    ([value, calls]) => new Option(`${label(value)} (${number(calls.length)})`, value),
  );
  show(select, new Option(all, ""), options);
  select.value = chosen ?? "";
  select.classList.toggle("chosen", Boolean(chosen));
}
