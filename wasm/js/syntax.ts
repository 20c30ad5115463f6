/** `toolcalls/syntax`: importing it turns syntax colour on. Its WebAssembly module starts when code is first drawn. */

import { host } from "./core.js";
import { embedded } from "./embedded.js";
import { instantiate } from "./generated/syntax.js";
import { base64 } from "./generated/syntax-base64.js";
import { Runtime } from "./runtime.js";

const runtime = new Runtime(instantiate, embedded(base64));

host.scanSyntax = (text, language) => runtime.run("syntax colour", (api) => api.scan(text, language));
