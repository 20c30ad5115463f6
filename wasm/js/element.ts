/** `toolcalls/element`: defines `<tool-call>`, `<diff-view>` and `<agent-transcript>`. */

import "./index.js";

export * from "./elements/index.js";
