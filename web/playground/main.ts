// Opens a module, and shows what spvx makes of it whenever a control changes.

import {
  type Diagnostic,
  type EntryPoint,
  load,
  type Options,
  type Shader,
  type Spvx,
  SpvxError,
  type Target,
  targets,
} from "spvx";
import exampleUrl from "../../tests/shaders/samples/lighting.frag.spv?url&no-inline";
import { byId, element, replaceUrl } from "./dom.js";
import { highlight } from "./highlight.js";
import { showReflection } from "./reflection.js";

/** The inspection's own title and source are on this page already. */
const FLOW_STYLE =
  "<style>body { display: block; height: auto } h1, aside { display: none } main, figure { overflow: visible }</style>";

const controls = byId("controls", HTMLFieldSetElement);
const filePicker = byId("file", HTMLInputElement);
const targetMenu = byId("target", HTMLSelectElement);
const entryMenu = byId("entry", HTMLSelectElement);
const welcome = byId("welcome", HTMLElement);
const flow = byId("flow", HTMLIFrameElement);

let flowUrl = "";
let opened: { name: string; bytes: ArrayBuffer; entries: EntryPoint[] } | undefined;

/** The result, or else nothing and one more diagnostic, unless an earlier step failed in the same way. */
function attempt<Result>(diagnostics: Diagnostic[], step: () => Result): Result | undefined {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof SpvxError)) throw error;
    if (!diagnostics.some(({ rendered }) => rendered === error.diagnostic.rendered)) diagnostics.push(error.diagnostic);
    return undefined;
  }
}

async function open(spvx: Spvx, name: string, contents: Promise<ArrayBuffer>): Promise<void> {
  const bytes = await contents.catch((error) => say(`Cannot read ${name}. ${error.message}`));
  if (!bytes) return;
  const entries = attempt([], () => spvx.reflect(bytes))?.entry_points ?? [];
  opened = { name, bytes, entries };
  entryMenu.replaceChildren(...entries.map((entry) => new Option(`${entry.name} (${entry.stage})`)));
  update(spvx);
}

function update(spvx: Spvx): void {
  if (!opened) return;
  const { name, bytes, entries } = opened;
  const entry: EntryPoint | undefined = entries[entryMenu.selectedIndex];
  const shader: Shader = { name, bytes, entry: entry?.name, stage: entry?.stage };
  const options: Options = {
    target: targetMenu.value as Target,
    matchVulkan: byId("match-vulkan", HTMLInputElement).checked ? "window" : undefined,
    allow: byId("allow", HTMLInputElement).checked ? ["all"] : undefined,
    compact: byId("compact", HTMLInputElement).checked,
  };

  const diagnostics: Diagnostic[] = [];
  const translation = attempt(diagnostics, () => spvx.translate(shader, options));
  diagnostics.push(...(translation?.diagnostics ?? []));
  showSource(name, translation?.source, options.target.startsWith("hlsl") ? "hlsl" : "glsl");

  // With one entry point, what it does not use is of interest too.
  const reflection = attempt(diagnostics, () => spvx.reflect(entries.length > 1 ? shader : { name, bytes }));
  byId("reflection", HTMLElement).replaceChildren(
    ...(reflection ? showReflection(reflection, translation?.manifest) : []),
  );

  const page = attempt(diagnostics, () => spvx.inspect(shader, "html", options));
  // Not `srcdoc`, where the links from blocks to their disassembly would lead to this page.
  flowUrl = replaceUrl(flowUrl, (page ?? "") + FLOW_STYLE, "text/html;charset=utf-8");
  flow.contentWindow?.location.replace(flowUrl);

  const reports = diagnostics.map(({ severity, rendered }) => element("pre", severity, [rendered]));
  byId("diagnostics", HTMLElement).replaceChildren(...(reports.length ? reports : [element("p", "", ["None."])]));
  welcome.hidden = true;
  byId("results", HTMLElement).hidden = false;
}

function showSource(name: string, source: string | undefined, language: "glsl" | "hlsl"): void {
  byId("name", HTMLElement).textContent = name;
  const shown = source === undefined ? "No translation: see the diagnostics." : highlight(source, language);
  byId("source", HTMLElement).replaceChildren(shown);
  const save = byId("save", HTMLAnchorElement);
  save.hidden = source === undefined;
  save.href = replaceUrl(save.href, source ?? "", "application/octet-stream");
  save.download = `${name.replace(/\.spv$/i, "")}.${language}`;
}

function say(message: string): undefined {
  opened = undefined;
  welcome.textContent = message;
  welcome.hidden = false;
  byId("results", HTMLElement).hidden = true;
}

function acceptDrops(area: Window, openFile: (file: File | undefined) => void): void {
  area.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  area.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  area.addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dragging");
    openFile(event.dataTransfer?.files[0]);
  });
}

async function readExample(): Promise<ArrayBuffer> {
  const response = await fetch(exampleUrl);
  if (!response.ok) throw new Error(`Status ${response.status}.`);
  return response.arrayBuffer();
}

function start(spvx: Spvx): void {
  const openFile = (file: File | undefined) => file && open(spvx, file.name, file.arrayBuffer());
  targetMenu.replaceChildren(...targets.map((name) => new Option(name, name, false, name === "essl300")));
  byId("open", HTMLButtonElement).onclick = () => filePicker.click();
  byId("example", HTMLButtonElement).onclick = () => open(spvx, "lighting.frag.spv", readExample());
  controls.onchange = (event) => {
    if (event.target !== filePicker) return update(spvx);
    openFile(filePicker.files?.[0]);
    // So that the same file can be opened again, after it has been rebuilt.
    filePicker.value = "";
  };
  acceptDrops(window, openFile);
  flow.onload = () => flow.contentWindow && acceptDrops(flow.contentWindow, openFile);
  controls.disabled = false;
  say("Drop a SPIR-V module (.spv) anywhere on this page.");
}

load().then(start, (error) => say(`Cannot load spvx. ${error.message}`));
