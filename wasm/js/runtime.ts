/** Starts WebAssembly instances on first use, turns what they throw into errors, and replaces one that trapped. */

/** A fresh instance of `module`, which may call `host`, with the generated functions that call it. */
export type Instantiate<Api> = (module: WebAssembly.Module, host?: object) => { api: Api; memory: WebAssembly.Memory };

/** An instance's memory never shrinks, so one that grew beyond this is left to the garbage collector. */
const MAX_KEPT_BYTES = 128 << 20;

export class Runtime<Api> {
  #instance: ReturnType<Instantiate<Api>> | undefined;

  constructor(
    private readonly instantiate: Instantiate<Api>,
    private readonly module: () => WebAssembly.Module,
    private readonly host?: object,
  ) {}

  /** Does the work of the public function `name`. */
  run<T>(name: string, work: (api: Api) => T): T {
    const instance = this.#instance ?? this.instantiate(this.module(), this.host);
    this.#instance = instance;
    try {
      return this.guard(name, () => work(instance.api));
    } finally {
      if (instance.memory.buffer.byteLength > MAX_KEPT_BYTES) this.#instance = undefined;
    }
  }

  /** A refusal is thrown as a string, by Rust and by the checks on arguments. Anything else may have cut Rust short. */
  guard<T>(name: string, work: () => T, onTrap?: () => void): T {
    try {
      return work();
    } catch (thrown) {
      if (typeof thrown === "string") throw new Error(`${name}: ${thrown}`);
      this.#instance = undefined;
      onTrap?.();
      const reason = thrown instanceof WebAssembly.RuntimeError ? "ran out of memory or met an internal error" : thrown;
      throw new Error(`${name}: ${reason}`, { cause: thrown });
    }
  }
}

/** Owns an object in WebAssembly memory, which is released by `free` or else when the owner is collected. */
export class Handle<Api, T extends { free(): void }> {
  #object: T | undefined;

  constructor(
    private readonly runtime: Runtime<Api>,
    private readonly owner: string,
    create: (api: Api) => T,
  ) {
    this.#object = runtime.run(owner, create);
  }

  use<R>(method: string, work: (object: T) => R): R {
    const [name, object] = [`${this.owner}.${method}`, this.#object];
    if (!object) throw new Error(`${name}: it is closed; make a new ${this.owner}`);
    const forget = () => {
      this.#object = undefined;
    };
    return this.runtime.guard(name, () => work(object), forget);
  }

  free(): void {
    this.#object?.free();
    this.#object = undefined;
  }
}
