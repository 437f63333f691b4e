// Loads the WebAssembly module and calls it. `crates/spvx-wasm` is the other side.

import { type Diagnostic, SpvxError } from "./diagnostics.js";

/** The WebAssembly module, or where to find it. */
export type WasmSource = string | URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

interface Exports {
  memory: WebAssembly.Memory;
  spvx_add_input(size: number): number;
  spvx_call(): void;
  spvx_reply_start(): number;
  spvx_reply_size(): number;
}

type Reply = { value: unknown } | { error: Diagnostic };

export class Engine {
  readonly #module: WebAssembly.Module;
  #instance: WebAssembly.Instance | undefined;

  private constructor(module: WebAssembly.Module, instance: WebAssembly.Instance) {
    this.#module = module;
    this.#instance = instance;
  }

  static async load(source: WasmSource): Promise<Engine> {
    const module = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(await read(source));
    return new Engine(module, await WebAssembly.instantiate(module));
  }

  call(request: object, modules: Uint8Array[]): unknown {
    const inputs = [...modules, new TextEncoder().encode(JSON.stringify(request))];
    this.#instance ??= new WebAssembly.Instance(this.#module);
    const wasm = this.#instance.exports as unknown as Exports;
    try {
      for (const input of inputs) {
        // Adding may grow the memory, which replaces its buffer.
        const start = wasm.spvx_add_input(input.length) >>> 0;
        new Uint8Array(wasm.memory.buffer).set(input, start);
      }
      wasm.spvx_call();
    } catch (cause) {
      // After a trap, nothing in this instance can be trusted but the report of a panic.
      this.#instance = undefined;
      throw panicOf(wasm, cause) ?? SpvxError.of("internal", String(cause), { cause });
    }
    const reply = readReply(wasm);
    if ("error" in reply) throw new SpvxError(reply.error);
    return reply.value;
  }
}

async function read(source: WasmSource): Promise<BufferSource> {
  if (typeof source !== "string" && !(source instanceof URL)) return source as BufferSource;
  // An import of `node:fs` would stop a bundler.
  const files = globalThis.process?.getBuiltinModule?.("node:fs");
  if (files && String(source).startsWith("file:")) return files.promises.readFile(new URL(source));
  const response = await fetch(source);
  if (!response.ok) throw new Error(`cannot fetch ${source}: status ${response.status}`);
  return response.arrayBuffer();
}

function readReply(wasm: Exports): Reply {
  const bytes = new Uint8Array(wasm.memory.buffer, wasm.spvx_reply_start() >>> 0, wasm.spvx_reply_size());
  const text = new TextDecoder().decode(bytes);
  // A reviver is slow, and few replies need it.
  const revive = (_: string, value: { bigint?: string } | null) => (value?.bigint ? BigInt(value.bigint) : value);
  return JSON.parse(text, text.includes('{"bigint":') ? revive : undefined);
}

/** A trap that is no panic leaves no reply, or no stack to read one with. */
function panicOf(wasm: Exports, cause: unknown): SpvxError | undefined {
  try {
    const reply = readReply(wasm);
    return "error" in reply ? new SpvxError(reply.error, { cause }) : undefined;
  } catch {
    return undefined;
  }
}
