/** `toolcalls/slim`: the same functions, for those who serve `toolcalls/toolcalls.wasm` themselves. */

import { supply } from "./core.js";

export * from "./api.js";

export type WasmSource = string | URL | Response | Uint8Array | ArrayBuffer | WebAssembly.Module;

/** Loads the module from its URL, a response, its bytes, or already compiled. Await it before any other call. */
export async function init(wasm: WasmSource | Promise<WasmSource>): Promise<void> {
  const module = await compile(await wasm);
  supply(() => module);
}

async function compile(wasm: WasmSource): Promise<WebAssembly.Module> {
  if (wasm instanceof WebAssembly.Module) return wasm;
  const source: unknown = wasm;
  if (typeof source === "string" || source instanceof URL) return compile(await fetch(source));
  if (source == null) throw new Error("init: give it the URL or the bytes of toolcalls/toolcalls.wasm");
  if (!(source instanceof Response)) return WebAssembly.compile(source as BufferSource);
  if (!source.ok) throw new Error(`init: ${source.url} answered ${source.status}`);
  return WebAssembly.compile(await source.arrayBuffer());
}
