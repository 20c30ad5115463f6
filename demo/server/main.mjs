/** Usage: node demo/server/main.mjs [--db ARCHIVE] [--port PORT]. `make serve` builds the viewer and runs this. */

import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Archive } from "./archive.mjs";
import { application } from "./server.mjs";

/** @import { AddressInfo } from "node:net" */

const VIEWER = fileURLToPath(new URL("../viewer/dist", import.meta.url));

try {
  const { db, port = "8470" } = parseArgs({ options: { db: { type: "string" }, port: { type: "string" } } }).values;
  if (!/^\d+$/.test(port) || Number(port) > 65535) throw new Error(`PORT must be from 0 to 65535, not ${port}.`);
  const server = application(VIEWER, db === undefined ? undefined : new Archive(db));
  await once(server.listen(Number(port), "127.0.0.1"), "listening");
  const address = /** @type {AddressInfo} */ (server.address());
  console.log(`Serving ${db ?? "the viewer"} at http://${address.address}:${address.port}/ (Ctrl-C stops it)`);
} catch (error) {
  const { code, port, message } = /** @type {Error & { code?: string, port?: number }} */ (error);
  console.error(
    code === "EADDRINUSE" ? `Port ${port} is taken. Choose another with PORT=, or any with PORT=0.` : message,
  );
  process.exitCode = 1;
}
