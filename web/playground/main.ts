// Keeps the open modules, and shows what spvx makes of them whenever a control changes.

import { Background, wasm } from "./background.js";
import { bindingsOf } from "./bindings.js";
import { byId, details, save, showProblem } from "./dom.js";
import { type Field, valuesOf } from "./fields.js";
import { titleOf } from "./file-names.js";
import { showFlow, startFlow } from "./flow.js";
import { type ModuleEvents, OpenModule } from "./open-module.js";
import { acceptFiles, type Source } from "./opening.js";
import { chosenOptions, everyOptionField, optionFields, startOptions } from "./options.js";
import { showOutput } from "./output.js";
import { declarationsOf } from "./reflection.js";
import { showReports } from "./reports.js";
import type { Outcome, ReadModule, Report } from "./translate.js";

const INVITATION = "Drop a SPIR-V module (.spv) anywhere on this page, or all the stages of a program to link them.";

const welcome = byId("welcome", HTMLElement);
const results = byId("results", HTMLElement);
const optionsPanel = byId("options", HTMLElement);
const optionsButton = byId("show-options", HTMLButtonElement);
const [translating, repairing] = [new Background(), new Background()];

let modules: OpenModule[] = [];
/** Counts the user's changes of files, so that one which is slow to read cannot undo a later one. */
let turn = 0;
/** What has changed since the results were last shown, beyond the options. */
const changed = { shaders: false, edits: false };
const events: ModuleEvents = { entryChange: changeShaders, close, repeat };

async function open(sources: Source[], kept: OpenModule[]): Promise<void> {
  const ownTurn = ++turn;
  const contents = await Promise.allSettled(sources.map((source) => source.arrayBuffer()));
  if (ownTurn !== turn) return;
  // A file that joins the others replaces none, since stages from different folders may have one name.
  const opened = [...kept];
  for (const [index, content] of contents.entries()) {
    const { name } = sources[index];
    if (content.status === "rejected") return showProblem(`Cannot read ${name}. ${content.reason.message}`);
    // A file that is opened again keeps its edits, and each of its entry points that was linked.
    const earlier = modules.find((module) => module.name === name && !opened.includes(module));
    const own = modules.filter(({ bytes }) => bytes === earlier?.bytes);
    for (const module of own) module.bytes = content.value;
    opened.push(...(earlier ? own : [new OpenModule(name, content.value, events)]));
  }
  setModules(opened);
}

function repeat({ name, bytes }: OpenModule): void {
  turn++;
  const module = new OpenModule(name, bytes, events);
  // Without a choice, it takes a stage that the program lacks.
  module.choice = undefined;
  setModules([...modules, module]);
}

function close(closed: OpenModule): void {
  turn++;
  setModules(modules.filter((module) => module !== closed));
}

function setModules(opened: OpenModule[]): void {
  modules = opened;
  byId("modules", HTMLElement).replaceChildren(...modules.map(({ chip }) => chip));
  byId("edit-fields", HTMLElement).replaceChildren(...modules.map(({ editGroup }) => editGroup));
  byId("add", HTMLElement).hidden = !modules.length;
  changeShaders();
}

function changeShaders(): void {
  changed.shaders = true;
  update();
}

async function update(): Promise<void> {
  showProblem("");
  const count = [optionFields(), ...modules.map(({ editFields }) => editFields)].flatMap((fields) =>
    Object.keys(valuesOf(fields)),
  ).length;
  optionsButton.textContent = count ? `Options (${count})` : "Options";
  results.ariaBusy = String(modules.length > 0);
  if (!modules.length) {
    translating.cancel();
    return showWelcome(INVITATION);
  }
  if (results.hidden) showWelcome("Translating…");
  const [requests, options] = [modules.map(({ request }) => request), chosenOptions()];
  try {
    show(await translating.run((jobs) => jobs.translate(requests, options)));
  } catch (error) {
    showWelcome(`A fault in spvx, which you can report with the module: ${(error as Error).message}`);
  }
  results.ariaBusy = "false";
}

function show(outcome: Outcome): void {
  const { output } = outcome;
  const read = outcome.modules.filter((module) => module !== undefined);
  [welcome.hidden, results.hidden] = [true, false];
  results.classList.toggle("unread", !read.length);
  for (const [index, module] of modules.entries()) module.showEntries(outcome.modules[index]);
  showOutput(outcome, changed.shaders);
  showReports(outcome, { fields: fieldsFor, reveal, saveRepaired, addStage: () => byId("add", HTMLElement).click() });

  const title = output ? `What the host binds on ${output.manifest.target}` : "Reflection";
  byId("bindings-title", HTMLElement).textContent = title;
  byId("bindings", HTMLElement).replaceChildren(...(output ? bindingsOf(output.manifest) : []));
  byId("reflection", HTMLElement).replaceChildren(
    ...read.map((own) => details(`Reflection of ${titleOf(own, read)}`, () => declarationsOf(own.reflection), !output)),
  );
  if (changed.shaders) byId("tables", HTMLElement).scrollTo(0, 0);
  if (changed.shaders || changed.edits) showFlow(read, changed.shaders);
  changed.shaders = changed.edits = false;
}

function showWelcome(message: string): void {
  welcome.textContent = message;
  [welcome.hidden, results.hidden] = [false, true];
}

/** The options, and the edits of the module that the report is about. */
function fieldsFor({ rendered }: Report): Field[] {
  const module = modules.find(({ name }) => rendered.includes(` ${name}`)) ?? modules[0];
  return [...optionFields(), ...module.editFields];
}

function showOptions(isShown: boolean): void {
  optionsPanel.hidden = !isShown;
  optionsButton.ariaExpanded = String(isShown);
}

function reveal(field: Field): void {
  showOptions(true);
  field.focus();
}

async function saveRepaired({ name, shader }: ReadModule): Promise<void> {
  try {
    save(name.replace(/(\.spv)?$/i, ".repaired.spv"), await repairing.run((jobs) => jobs.repair(shader)));
  } catch (error) {
    showProblem(`Cannot repair ${name}: ${(error as Error).message}`);
  }
}

function changeEdits(): void {
  changed.edits = true;
  update();
}

function start(): void {
  startOptions(update);
  startFlow();
  optionsButton.onclick = () => showOptions(optionsPanel.hidden !== false);
  byId("option-fields", HTMLElement).oninput = update;
  byId("edit-fields", HTMLElement).oninput = changeEdits;
  byId("reset", HTMLButtonElement).onclick = () => {
    for (const field of [...everyOptionField, ...modules.flatMap(({ editFields }) => editFields)]) field.clear();
    changeEdits();
  };
  acceptFiles(
    (sources) => open(sources, []),
    (sources) => open(sources, modules),
  );
  byId("controls", HTMLFieldSetElement).disabled = false;
  showWelcome(INVITATION);
}

start();
wasm.catch((error) => showProblem(`Cannot load spvx. ${error.message}`));
