// The names under which modules are shown, and results are saved.

import type { EntryPoint, Stage } from "spvx";
import type { ReadModule } from "./translate.js";

/** Its file's name, with its entry point if another has the same name. */
export function titleOf(module: ReadModule, all: ReadModule[]): string {
  const isShared = all.some((other) => other !== module && other.name === module.name);
  return isShared ? `${module.choice} of ${module.name}` : module.name;
}

/** Such as `sky.frag`, or `effects.blur.frag` if the module has several entry points. */
export function stageName(modules: ReadModule[], stage: Stage): string {
  // Linking may add a stage that no module has.
  const owner = modules.find(({ chosen }) => chosen.some((entry) => entry.stage === stage)) ?? modules[0];
  const entries = owner.chosen.filter((entry) => entry.stage === stage);
  return [stem(owner), ...entryNames(owner, entries), stage].join(".");
}

/** Of a manifest or a graph, which may stand for several stages. */
export function wholeName(modules: ReadModule[]): string {
  const chosen = modules.flatMap((module) => module.chosen);
  if (chosen.length === 1) return stageName(modules, chosen[0].stage);
  return [stem(modules[0]), ...modules.flatMap((module) => entryNames(module, module.chosen))].join(".");
}

function stem({ name, entries }: ReadModule): string {
  const suffixes = ["", ...entries.map(({ stage }) => `.${stage}`)].flatMap((stage) => [`${stage}.spv`, stage]);
  const lengths = suffixes.filter((suffix) => name.toLowerCase().endsWith(suffix)).map(({ length }) => length);
  return name.slice(0, name.length - Math.max(...lengths)) || "shader";
}

function entryNames(module: ReadModule, entries: EntryPoint[]): string[] {
  return module.entries.length > 1 ? entries.map(({ name }) => name.replace(/[^\p{L}\p{N}_-]/gu, "_")) : [];
}
