/** The list of sessions, which a search of all of them replaces with its hits. */

import { type Child, h, icon, onTyped, show } from "../dom";
import { Query } from "../query";
import { href, type Route } from "../route";
import { type Hit, MAX_HITS, type Source, type Summary } from "../source";
import { baseName, count, gist, time, title } from "../words";
import { logo, type Open, picker } from "./opening";
import { failures, searchField, searchInput } from "./parts";

export class Sidebar {
  readonly element: HTMLElement;
  readonly #input = searchInput("Search all sessions");
  readonly #caption = h("p", { class: "caption", role: "status" });
  readonly #list = h("nav", { "aria-label": "Sessions" });
  readonly #problems = h("a", { class: "problems-link", href: href({ tab: "problems" }) });
  /** Each session's link, and the facts that it was made from. */
  readonly #links = new Map<string, { facts: string; link: HTMLAnchorElement }>();
  #sessions: readonly Summary[] = [];
  /** The address of what is on the page, as a session's link and as a hit's would have it. */
  #here: string[] = [];
  #hasPartialHits = false;

  constructor(
    private readonly source: Source,
    open: Open,
  ) {
    const name = h("b", { title: source.name }, source.name);
    const header = h(
      "header",
      {},
      logo(22),
      name,
      picker(open, "file", "Open files"),
      picker(open, "folder", "Open a folder"),
    );
    this.element = h("aside", "sidebar", header, searchField(this.#input), this.#caption, this.#list, this.#problems);
    this.element.onkeydown = (event) => this.#onArrow(event);
    onTyped(this.#input, () => this.#search());
  }

  focusSearch(): void {
    this.#input.select();
    this.#input.focus();
  }

  draw(sessions: readonly Summary[], current: Summary | undefined, route: Route): void {
    const { problems, progress } = this.source;
    this.#sessions = sessions;
    const previous = this.#here[0];
    this.#here = [href({ session: current?.session_id }), href(route)];
    if (!this.#text) this.#listSessions();
    else if (this.#hasPartialHits && progress === null) this.#search();
    this.#markCurrent();
    if (previous !== this.#here[0]) this.#list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    this.#problems.hidden = problems.length === 0;
    this.#problems.ariaCurrent = route.tab === "problems" ? "page" : null;
    show(this.#problems, icon("warning"), `${count(problems.length, "problem")} while reading`);
  }

  get #text(): string {
    return this.#input.value.trim();
  }

  #listSessions(): void {
    this.#caption.textContent = count(this.#sessions.length, "session");
    show(this.#list, this.#sessions.map(this.#link, this));
    this.#markCurrent();
  }

  #markCurrent(): void {
    for (const link of this.#list.querySelectorAll("a"))
      link.ariaCurrent = this.#here.includes(link.hash) ? "page" : null;
  }

  #link(session: Summary): HTMLAnchorElement {
    const { session_id, cwd, format, updated_at, calls } = session;
    const [name, reply, place] = [title(session), gist(session.latest_agent_message), cwd && baseName(cwd)];
    const facts = [name, reply, place, updated_at, calls].join();
    const known = this.#links.get(session_id);
    if (known?.facts === facts) return known.link;
    const link = known?.link ?? h("a", { href: href({ session: session_id }) });
    const counts = h("span", "facts", h("span", {}, count(calls, "call")), failures(session.failures));
    show(
      link,
      byline([place, format].filter(Boolean).join(" · "), updated_at),
      h("b", {}, name),
      reply && h("p", {}, reply),
      counts,
    );
    this.#links.set(session_id, { facts, link });
    return link;
  }

  async #search(): Promise<void> {
    const text = this.#text;
    if (!text) return this.#listSessions();
    this.#hasPartialHits = this.source.progress !== null;
    const hits = await this.source.search(text).catch((error: Error) => error);
    if (text !== this.#text) return;
    const found = hits instanceof Error ? [] : hits;
    const tally = found.length < MAX_HITS ? count(found.length, "match", "matches") : `The first ${MAX_HITS} matches`;
    this.#caption.textContent = hits instanceof Error ? hits.message : found.length > 0 ? tally : "No matches";
    const titles = new Map(this.#sessions.map((session) => [session.session_id, title(session)]));
    const links = found.map((hit) => hitLink(hit, text, titles.get(hit.session_id)));
    show(this.#list, links);
    this.#markCurrent();
    this.#list.scrollTop = 0;
  }

  #onArrow(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    const stops: HTMLElement[] = [this.#input, ...this.#list.querySelectorAll("a")];
    stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
    event.preventDefault();
  }
}

function byline(subject: string | null, when: string | null): HTMLElement {
  return h("span", "byline", h("span", {}, subject), h("time", {}, time(when, "day")));
}

function hitLink({ session_id, uuid, found_in, excerpt, created_at }: Hit, text: string, session = ""): HTMLElement {
  const parts: Child[] = [];
  let done = 0;
  for (const { start, end } of Query.words(text).places(excerpt)) {
    parts.push(excerpt.slice(done, start), h("mark", {}, excerpt.slice(start, end)));
    done = end;
  }
  const target = href({ session: session_id, find: text, row: uuid });
  const quoted = h("p", {}, parts, excerpt.slice(done));
  return h("a", { class: "hit", href: target }, byline(found_in, created_at), h("b", {}, session), quoted);
}
