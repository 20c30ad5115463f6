/** `toolcalls`: carries its WebAssembly, and starts it on the first call. */

import "./syntax.js";
import { supply } from "./core.js";
import { embedded } from "./embedded.js";
import { base64 } from "./generated/core-base64.js";

supply(embedded(base64));

export * from "./api.js";
