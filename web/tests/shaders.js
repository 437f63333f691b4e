import { readFileSync } from "node:fs";

export const repository = new URL("../../", import.meta.url);

export const shader = (name) => readFileSync(new URL(`tests/shaders/${name}.spv`, repository));

/** What the native library writes: the source, if there is any, then the diagnostics. */
export function transcript(name, target) {
  const text = readFileSync(new URL(`snapshots/${name}.${target}.snap`, repository), "utf8");
  return text.slice(text.indexOf("\n---\n") + 5).trimEnd();
}

/** Only the source. */
export const snapshot = (name, target) =>
  transcript(name, target)
    .split(/^(?:warning|note)\[/m)[0]
    .trimEnd();
