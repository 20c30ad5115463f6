/** Turns a URL under /api/ into a query of the archive, or into a refusal that says what to send instead. */

/** @import { Archive } from "./archive.mjs" */

const MAX_LIMIT = 1000;
const MAX_SEARCH_LENGTH = 500;

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {Archive | undefined} archive
 * @param {URL} url
 * @returns {unknown} what to send as JSON
 */
export function answer(archive, { pathname, searchParams: query }) {
  if (pathname === "/api/archive") return archive ? { name: archive.name } : null;
  if (!archive) throw new Refusal(404, "No archive is being served: start with make serve DB=archive.db");
  if (pathname === "/api/sessions") return archive.sessions();
  if (pathname === "/api/problems") return archive.problems();
  if (pathname === "/api/search") return archive.search(searchText(query));

  const [, segment, part] = /^\/api\/sessions\/([^/]+)\/(messages|changes|usage)$/.exec(pathname) ?? [];
  if (!segment) throw new Refusal(404, `There is no ${pathname}`);
  const id = sessionId(segment);
  if (!archive.hasSession(id)) throw new Refusal(404, `The archive has no session ${id}`);
  if (part === "changes") return archive.changes(id);
  if (part === "usage") return archive.usage(id);
  return archive.messages(id, {
    limit: wholeNumber(query, "limit", 1, MAX_LIMIT) ?? 50,
    offset: wholeNumber(query, "offset", 0, Number.MAX_SAFE_INTEGER) ?? 0,
    order: oneOf(query, "order", ["newest", "oldest"]),
    detail: oneOf(query, "detail", ["short", "whole"]),
  });
}

/** @param {string} segment */
function sessionId(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new Refusal(400, "The session id must be percent-encoded UTF-8");
  }
}

/** @param {URLSearchParams} query */
function searchText(query) {
  const text = query.get("q")?.trim();
  if (text && text.length <= MAX_SEARCH_LENGTH) return text;
  throw new Refusal(400, `q must be the text to find, of 1 to ${MAX_SEARCH_LENGTH} characters`);
}

/**
 * @param {URLSearchParams} query
 * @param {string} name
 * @param {number} least
 * @param {number} most
 */
function wholeNumber(query, name, least, most) {
  const text = query.get(name);
  if (text === null) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Refusal(400, `${name} must be a whole number from ${least} to ${most}`);
}

/**
 * @template {string} Choice
 * @param {URLSearchParams} query
 * @param {string} name
 * @param {Choice[]} choices the first is the default
 */
function oneOf(query, name, choices) {
  const chosen = choices.find((choice) => choice === (query.get(name) ?? choices[0]));
  if (chosen) return chosen;
  throw new Refusal(400, `${name} must be ${choices.join(" or ")}`);
}
