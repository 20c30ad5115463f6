// Prints a reply as it streams in, with an indicator in place of each tool's markup, then lists the calls to execute.
// In a folder where the package is installed: node terminal.mjs

import { setTimeout } from "node:timers/promises";
import { styleText } from "node:util";
import { assistantBlocks, MessageBuffer } from "toolcalls";

const REPLY = `<thinking>The total is off by a cent, so it is probably rounding.</thinking>
Let me look at the cart first.
<read_file>
<path>src/cart.ts</path>
</read_file>
<execute_command>
<command>npm test</command>
<requires_approval>false</requires_approval>
</execute_command>`;

/** Stands in for a model, whose chunks end anywhere. */
async function* streamReply() {
  for (let start = 0; start < REPLY.length; start += 7) yield setTimeout(15, REPLY.slice(start, start + 7));
}

/** @type {string | null} */
let currentTool = null;

/** @param {import("toolcalls").DisplayChunk[]} chunks */
function print(chunks) {
  for (const { content_type, content, tool_name } of chunks) {
    if (content_type === "content") process.stdout.write(content);
    if (content_type === "thinking") process.stdout.write(styleText("dim", content));
    if (tool_name && tool_name !== currentTool) process.stdout.write(styleText("cyan", `▸ ${tool_name}`));
    if (content_type !== "system") currentTool = tool_name;
  }
}

const buffer = new MessageBuffer();
let reply = "";
for await (const chunk of streamReply()) {
  reply += chunk;
  print(buffer.processMessage(chunk));
}
print(buffer.flush());

// What to execute comes from the whole reply, never from what was displayed.
console.log("\n\nCalls:");
for (const { type, name, params, partial } of assistantBlocks(reply)) {
  if (type === "tool_use" && !partial) console.log(name, JSON.stringify(params));
}
