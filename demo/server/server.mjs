/** Serves the built viewer and, if there is one, an archive. It changes nothing and answers only this machine. */

import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, sep } from "node:path";
import { answer, Refusal } from "./api.mjs";

/** @import { IncomingMessage } from "node:http" */
/** @import { Archive } from "./archive.mjs" */
/** @typedef {{ status: number, type: string, body: string | Buffer }} Reply */

/** A web page can point a name of its own at 127.0.0.1, but the browser then sends that name as the Host. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

const HEADERS = {
  Allow: "GET, HEAD",
  "Cache-Control": "no-store",
  "Content-Security-Policy": POLICY.join("; "),
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

const TYPES = new Map([
  [".css", "text/css; charset=utf-8"],
  [".html", "text/html; charset=utf-8"],
  [".js", "text/javascript; charset=utf-8"],
  [".svg", "image/svg+xml"],
  [".wasm", "application/wasm"],
]);

/**
 * @param {string} viewerFolder
 * @param {Archive} [archive]
 */
export function application(viewerFolder, archive) {
  const files = readFiles(viewerFolder);

  /** @param {IncomingMessage} request */
  function reply({ method, headers, url: target = "" }) {
    if (!LOOPBACK_HOST.test(headers.host ?? "")) throw new Refusal(403, "The Host must be localhost or 127.0.0.1");
    if (method !== "GET" && method !== "HEAD") throw new Refusal(405, "This server is read-only");
    if (!target.startsWith("/")) throw new Refusal(400, "The request must name a path");
    const url = new URL(`http://localhost${target}`);
    if (url.pathname.startsWith("/api/")) return json(200, answer(archive, url));
    const file = files.get(url.pathname === "/" ? "/index.html" : url.pathname);
    if (!file) throw new Refusal(404, `There is no ${url.pathname}`);
    return file;
  }

  return createServer((request, response) => {
    /** @param {Reply} reply */
    const send = ({ status, type, body }) => response.writeHead(status, { ...HEADERS, "Content-Type": type }).end(body);
    try {
      send(reply(request));
    } catch (error) {
      if (!(error instanceof Refusal)) console.error(error);
      send(json(error instanceof Refusal ? error.status : 500, { error: /** @type {Error} */ (error).message }));
    }
  });
}

/**
 * @param {number} status
 * @param {unknown} value
 * @returns {Reply}
 */
function json(status, value) {
  return { status, type: "application/json; charset=utf-8", body: JSON.stringify(value) };
}

/**
 * Every file by its URL. They are read once, so no request ever names a path on disk.
 * @param {string} folder
 */
function readFiles(folder) {
  /** @type {Map<string, Reply>} */
  const files = new Map();
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    const type = TYPES.get(extname(name));
    if (type) files.set(`/${name.replaceAll(sep, "/")}`, { status: 200, type, body: readFileSync(join(folder, name)) });
  }
  return files;
}
