import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";

export const repository = new URL("../../", import.meta.url);

/** The files with this extension in the topics of a folder, by their names without it. */
function byName(folder, extension) {
  const root = new URL(`${folder}/`, repository);
  const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith(extension));
  return new Map(files.map((file) => [basename(file, extension), new URL(file, root)]));
}

const modules = byName("tests/shaders", ".spv");
const snapshots = byName("snapshots", ".snap");

export const shaderNames = [...modules.keys()];

export const shader = (name) => readFileSync(modules.get(name));

/** What the native library writes for each target of a snapshot: the source, if there is any, then the diagnostics. */
export function transcripts(name) {
  const sections = readFileSync(snapshots.get(name), "utf8").matchAll(/^==== (\S+)(.*) ====\n((?:(?!==== ).*\n)*)/gm);
  return Array.from(sections, ([, target, flags, text]) => ({ target, flags, text: text.trimEnd() }));
}

/** Only the source. */
export const snapshot = (name, target) =>
  transcripts(name)
    .find((section) => section.target === target)
    .text.split(/^(?:warning|note)\[/m)[0]
    .trimEnd();
