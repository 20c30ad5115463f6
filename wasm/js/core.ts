/** The main WebAssembly module, as an entry point or `init` supplied it. */

import { type Api, instantiate } from "./generated/core.js";
import { Handle, Runtime } from "./runtime.js";

let source: (() => WebAssembly.Module) | undefined;
let announce: () => void;

/** Settles once there is a module. */
export const whenReady: Promise<void> = new Promise((resolve) => {
  announce = resolve;
});

export function supply(module: () => WebAssembly.Module): void {
  source ??= module;
  announce();
}

function module(): WebAssembly.Module {
  if (!source) throw new Error("toolcalls/slim: await init(wasm) before the first call");
  return source();
}

/** What the module calls. `toolcalls/syntax` replaces the scanner. */
export const host = { scanSyntax: (_text: Uint8Array, _language: Uint8Array): Uint32Array => new Uint32Array() };

// Long-lived objects have an instance of their own, so that a call which runs out of memory costs them nothing.
const calls = new Runtime(instantiate, module, host);
const objects = new Runtime(instantiate, module, host);

export function run<T>(name: string, work: (api: Api) => T): T {
  return calls.run(name, work);
}

export type Owned<T extends { free(): void }> = Handle<Api, T>;

export function own<T extends { free(): void }>(owner: string, create: (api: Api) => T): Owned<T> {
  return new Handle(objects, owner, create);
}
