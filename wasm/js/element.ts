/** `toolcalls/element`: importing it registers the three custom elements. */

import "./index.js";

export * from "./elements/index.js";
