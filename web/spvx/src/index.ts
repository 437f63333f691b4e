// `spvx`: all of it.

import { SpvxError } from "./diagnostics.js";
import { Engine, type WasmSource } from "./engine.js";
import type { Options } from "./options.js";
import type { Reflection } from "./reflection.js";
import { type Bytes, call, type Input, isBytes, record, type Shader } from "./request.js";
import { type Translator, translator } from "./translator.js";

export * from "./common.js";
export type { Edit } from "./edits.js";
export type * from "./reflection.js";

/** A repaired module, and what was changed. */
export interface Repair {
  bytes: Uint8Array;
  changes: { code: string; message: string; word_offset: number }[];
}

/** The loaded library. Its functions are synchronous, keep nothing between calls, and throw only `SpvxError`. */
export interface Spvx extends Translator {
  /** What the module declares. With `used`, or if the input chooses an entry point, that one and what it uses. */
  reflect(input: Input, options?: { used?: boolean }): Reflection;
  /** The disassembly, the control flow and the translation, for people. The HTML is a whole page without scripts. */
  inspect(input: Input, format?: "text" | "dot" | "html", options?: Partial<Options>): string;
  /** Mends the faults that real producers leave. `reorder` puts all blocks in structured order. */
  repair(input: Bytes | Pick<Shader, "bytes" | "name" | "limits">, options?: { reorder?: boolean }): Repair;
}

/** Loads `spvx.wasm`, by default from beside this file. */
export async function load(wasm: WasmSource = new URL("./spvx.wasm", import.meta.url)): Promise<Spvx> {
  const engine = await Engine.load(wasm);
  return {
    ...translator(engine),
    reflect: (input, options) => call(engine, onlySwitch(options, "used") ? "reflect-used" : "reflect", [input]),
    inspect(input, format = "text", options = {}) {
      if (!["text", "dot", "html"].includes(format)) throw SpvxError.of("argument", "the format is text, dot or html");
      return call(engine, `inspect-${format}`, [input], {
        ...record(options, "the options"),
        target: options?.target ?? "vulkan",
      });
    },
    repair(input, options) {
      if (!isBytes(input) && ["entry", "stage", "edits"].some((key) => key in Object(input))) {
        throw SpvxError.of("argument", "a repair is of the whole module, without edits");
      }
      const operation = onlySwitch(options, "reorder") ? "repair-and-reorder" : "repair";
      const repair = call<Repair>(engine, operation, [input]);
      return { ...repair, bytes: Uint8Array.from(repair.bytes) };
    },
  };
}

/** Reads the one option that a function has, so that another is not ignored. */
function onlySwitch(options: Record<string, boolean | undefined> | undefined, name: string): boolean {
  if (Object.keys(options ?? {}).some((key) => key !== name)) {
    throw SpvxError.of("argument", `the only option here is \`${name}\``);
  }
  return options?.[name] ?? false;
}
