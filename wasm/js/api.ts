/** Every name that `toolcalls` and `toolcalls/slim` share. */

export type { Input } from "./input.js";
export * from "./protocol.js";
export * from "./reader.js";
export * from "./render.js";
export * from "./stream.js";
export * from "./tables.js";
export * from "./text.js";
export type * from "./types.js";
