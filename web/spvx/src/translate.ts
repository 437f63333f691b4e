// `spvx/translate`: a smaller download, which only translates and links.

import { Engine, type WasmSource } from "./engine.js";
import { type Translator, translator } from "./translator.js";

export * from "./common.js";

/** Loads `translate.wasm`, by default from beside this file. */
export async function load(wasm: WasmSource = new URL("./translate.wasm", import.meta.url)): Promise<Translator> {
  return translator(await Engine.load(wasm));
}
