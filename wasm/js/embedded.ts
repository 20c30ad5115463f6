/** Compiles a module that the package carries as Base64, on first use. */
export function embedded(base64: string): () => WebAssembly.Module {
  let module: WebAssembly.Module | undefined;
  // Browsers compile up to 8 MB on the main thread, and each function only when it is first called.
  return () => (module ??= new WebAssembly.Module(decode(base64)));
}

type Decoded = Uint8Array<ArrayBuffer>;

function decode(base64: string): Decoded {
  const host = globalThis as {
    Buffer?: { from(text: string, encoding: "base64"): Decoded };
    Uint8Array: { fromBase64?(text: string): Decoded };
  };
  const decoded = host.Uint8Array.fromBase64?.(base64) ?? host.Buffer?.from(base64, "base64");
  return decoded ?? Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}
