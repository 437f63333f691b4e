// The panel of control flow: a module's functions and its disassembly.

import { Background } from "./background.js";
import { byId, element, save, showProblem } from "./dom.js";
import { titleOf, wholeName } from "./file-names.js";
import flowStyle from "./flow.css?inline";
import { Graph } from "./graph.js";
import { type InspectedFunction, type Inspection, readInspection } from "./inspection.js";
import { listing } from "./listing.js";
import type { ReadModule } from "./translate.js";

/** What an entry of the browser's history leads back to. */
interface Place {
  /** Which inspection it is in. Entries outlive the inspection, and even the page. */
  stamp: number;
  /** The index in the menu of views. */
  view: number;
  /** The block whose line of the disassembly is marked. */
  link?: string;
  scroll?: ScrollToOptions;
}

const ZOOM_STEP = 1.5;
const WHEEL_PIXELS_IN_STEP = 100;

const section = byId("inspection", HTMLElement);
const panel = byId("flow", HTMLElement);
const fileMenu = byId("inspected", HTMLSelectElement);
const viewMenu = byId("view", HTMLSelectElement);
const zoomButtons = ["zoom-out", "fit", "zoom-in"].map((id) => byId(id, HTMLButtonElement));
const dotButton = byId("dot", HTMLButtonElement);

// The inspection has a style sheet for a whole page, which a shadow root keeps in.
const root = panel.attachShadow({ mode: "open" });
const style = element("style", {}, [flowStyle]);
const contents = element("div", { id: "contents" });
const [drawing, saving] = [new Background(), new Background()];

let modules: ReadModule[] = [];
let shown: { inspection: Inspection; stamp: number; graphs: (Graph | undefined)[] } | undefined;

/** The graphs are the same on every target, so only other shaders or other edits need this. */
export function showFlow(read: ReadModule[], isNew: boolean): void {
  const kept = isNew ? 0 : Math.min(Math.max(fileMenu.selectedIndex, 0), read.length - 1);
  modules = read;
  fileMenu.replaceChildren(...modules.map((module) => new Option(titleOf(module, modules))));
  fileMenu.selectedIndex = kept;
  fileMenu.hidden = modules.length < 2;
  if (modules.length) inspect();
  else drawing.cancel();
}

async function inspect(): Promise<void> {
  const { shader } = modules[fileMenu.selectedIndex];
  showMessage("Drawing…");
  section.ariaBusy = "true";
  try {
    showInspection(readInspection(await drawing.run((jobs) => jobs.inspect(shader, "html"))));
  } catch (error) {
    showMessage(`Cannot draw it: ${(error as Error).message}`);
  }
  section.ariaBusy = "false";
}

function showMessage(message: string): void {
  shown = undefined;
  root.replaceChildren(style, contents);
  contents.replaceChildren(message);
  viewMenu.replaceChildren();
  for (const control of [viewMenu, ...zoomButtons]) control.disabled = true;
}

function showInspection(inspection: Inspection): void {
  const { shared, functions } = inspection;
  root.replaceChildren(...shared, style, contents);
  const graphs = functions.map(({ parts }) => {
    const svg = parts[0]?.querySelector("svg");
    return svg ? new Graph(svg, panel) : undefined;
  });
  shown = { inspection, graphs, stamp: Math.random() };
  viewMenu.replaceChildren(...functions.map(({ name }) => new Option(name)), new Option("Disassembly"));
  viewMenu.disabled = false;
  // An entry function often only calls the one that does the work.
  const size = ({ parts }: InspectedFunction) => parts.at(-1)?.textContent.length ?? 0;
  const sizes = functions.map(size);
  showView({ view: Math.max(sizes.indexOf(sizes.reduce((most, own) => Math.max(most, own), 0)), 0) });
}

function showView({ view, link, scroll }: Omit<Place, "stamp">): void {
  if (!shown) return;
  const { functions, disassembly, lineOf } = shown.inspection;
  viewMenu.selectedIndex = view;
  for (const zoomButton of zoomButtons) zoomButton.disabled = !shown.graphs[view];
  const line = link && lineOf(link);
  const mark = line ? element("mark", {}, [`${line}\n`]) : undefined;
  if (view < functions.length) {
    contents.replaceChildren(...functions[view].parts);
  } else if (mark) {
    const start = disassembly.indexOf(`\n${mark.textContent}`) + 1;
    const [before, after] = [disassembly.slice(0, start), disassembly.slice(start + mark.textContent.length)];
    contents.replaceChildren(element("pre", {}, [...listing(before), mark, ...listing(after)]));
  } else {
    contents.replaceChildren(element("pre", {}, listing(disassembly)));
  }
  panel.scrollTo({ left: 0, top: 0, ...scroll });
  if (mark) panel.scrollBy(0, mark.getBoundingClientRect().top - panel.getBoundingClientRect().top);
}

/** Shows a block's instructions, in such a way that Back returns to its graph. */
function followBlock(event: Event): void {
  const link = (event.target as Element).closest(".block")?.getAttribute("href");
  if (!link || !shown) return;
  event.preventDefault();
  const scroll = { left: panel.scrollLeft, top: panel.scrollTop };
  const from: Place = { stamp: shown.stamp, view: viewMenu.selectedIndex, scroll };
  const to: Place = { stamp: shown.stamp, view: shown.inspection.functions.length, link };
  history.replaceState(from, "");
  history.pushState(to, "");
  showView(to);
}

async function saveDot(): Promise<void> {
  const module = modules[fileMenu.selectedIndex];
  try {
    save(`${wholeName([module])}.dot`, await saving.run((jobs) => jobs.inspect(module.shader, "dot")));
  } catch (error) {
    showProblem(`Cannot write the DOT form: ${(error as Error).message}`);
  }
}

export function startFlow(): void {
  const graph = () => shown?.graphs[viewMenu.selectedIndex];
  const [zoomOut, fit, zoomIn] = zoomButtons;
  zoomOut.onclick = () => graph()?.zoom(1 / ZOOM_STEP);
  zoomIn.onclick = () => graph()?.zoom(ZOOM_STEP);
  fit.onclick = () => {
    graph()?.fit();
    panel.scrollTo(0, 0);
  };
  panel.onwheel = (event) => {
    // A pinch on a touchpad also arrives so.
    if (!event.ctrlKey || !graph()) return;
    event.preventDefault();
    graph()?.zoom(ZOOM_STEP ** (-event.deltaY / WHEEL_PIXELS_IN_STEP), { x: event.clientX, y: event.clientY });
  };
  fileMenu.onchange = inspect;
  viewMenu.onchange = () => showView({ view: viewMenu.selectedIndex });
  dotButton.onclick = saveDot;
  contents.onclick = followBlock;
  addEventListener("popstate", ({ state }: { state: Place | null }) => {
    if (state && state.stamp === shown?.stamp) showView(state);
  });
}
