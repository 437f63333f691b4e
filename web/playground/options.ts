// The target, and a control for each row of the table of options.

import { type Options, type Target, targets } from "spvx";
import { byId } from "./dom.js";
import { Field, type Flag, group, valuesOf } from "./fields.js";
import { optionTable } from "./option-table.js";

const HEADINGS = {
  Coordinates: "Slots and coordinates",
  Facts: "Facts and approximations",
  Source: "The source",
  Glsl: "GLSL",
  Hlsl: "HLSL",
};

export interface TableRow extends Flag {
  topic: keyof typeof HEADINGS;
  targets: "All" | "Glsl" | "Hlsl";
}

const BINDING_MAP: TableRow = {
  name: "bindings",
  key: "bindings",
  topic: "Coordinates",
  targets: "All",
  takes: "one",
  form: "JSON",
  choices: [],
  help: "Fix slots with a binding map, or with an earlier manifest",
};

const DEFAULT_TARGET = "webgl2";
const TARGET_KEY = "spvx-target";

const targetMenu = byId("target", HTMLSelectElement);
const controls = [...optionTable, BINDING_MAP].map((row) => ({ row, field: new Field(row) }));

export const everyOptionField: Field[] = controls.map(({ field }) => field);

export const languageOf = (target: Target): "glsl" | "hlsl" => (target.startsWith("hlsl") ? "hlsl" : "glsl");

/** Those that apply to the chosen target. The others keep their values, but have no effect. */
export function optionFields(): Field[] {
  return everyOptionField.filter(({ view }) => !view.hidden);
}

export function chosenOptions(): Options {
  return { ...valuesOf(optionFields()), target: targetMenu.value as Target };
}

export function startOptions(onTargetChange: () => void): void {
  const groups = Object.entries(HEADINGS).map(([topic, heading]) => {
    const fields = controls.filter(({ row }) => row.topic === topic).map(({ field }) => field);
    return group(heading, fields);
  });
  byId("option-fields", HTMLElement).replaceChildren(...groups);

  const stored = withStorage((storage) => storage.getItem(TARGET_KEY));
  targetMenu.replaceChildren(...targets.map((name) => new Option(name)));
  targetMenu.value = targets.find((name) => name === stored) ?? DEFAULT_TARGET;
  targetMenu.onchange = () => {
    withStorage((storage) => storage.setItem(TARGET_KEY, targetMenu.value));
    hideOtherLanguage();
    onTargetChange();
  };
  hideOtherLanguage();
}

export function chooseTarget(target: Target): void {
  targetMenu.value = target;
  targetMenu.dispatchEvent(new Event("change"));
}

function hideOtherLanguage(): void {
  const other = languageOf(targetMenu.value as Target) === "hlsl" ? "Glsl" : "Hlsl";
  for (const { row, field } of controls) field.view.hidden = row.targets === other;
}

/** A browser that blocks storage throws, and the page then only forgets the target. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
