// Translates one entry point, or links several, and gathers what the page shows of that.

import {
  type Diagnostic,
  type EntryPoint,
  type Limits,
  type Manifest,
  type Options,
  type ProgramManifest,
  type Reflection,
  type Shader,
  type Spvx,
  SpvxError,
  type Translation,
} from "spvx";
import { type EditTexts, readEdits, readLimits, TypingError } from "./edits.js";

/** Stands for every entry point of a module, where the label of one could. */
export const ALL_ENTRIES = "all, linked";

export interface Request {
  name: string;
  bytes: ArrayBuffer;
  /** The label of an entry point. If the module lacks it, the first that suits the other modules is taken. */
  choice: string | undefined;
  edits: EditTexts;
}

export interface ReadModule {
  name: string;
  /** With its edits and its entry point. */
  shader: Shader;
  entries: EntryPoint[];
  chosen: EntryPoint[];
  /** What its menu of entry points has, and shows. */
  choices: string[];
  choice: string | undefined;
  reflection: Reflection;
}

export type Report = Pick<Diagnostic, "severity" | "help" | "rendered">;

export interface Outcome {
  /** One for each request, but none for a module that cannot be read. */
  modules: (ReadModule | undefined)[];
  output?: { stages: Translation[]; manifest: Manifest | ProgramManifest };
  reports: Report[];
}

export function translate(spvx: Spvx, requests: Request[], options: Options): Outcome {
  const reports: Report[] = [];
  const surveys = requests.map((request) => attempt(reports, () => survey(spvx, request)));
  settleChoices(surveys.filter((surveyed) => surveyed !== undefined));
  const modules = surveys.map((surveyed) => surveyed && attempt(reports, () => read(spvx, surveyed)));
  if (!modules.every((module) => module !== undefined)) return { modules, reports };

  const output = attempt(reports, () => {
    // Only linking writes a root signature, and a compute shader has no other stage to be linked with.
    if (modules.length > 1 || modules[0].chosen.length > 1 || options.rootSignature) {
      const shaders = modules.map(({ shader }) => shader);
      return spvx.link(shaders, options);
    }
    const translation = spvx.translate(modules[0].shader, options);
    return { ...translation, stages: [translation] };
  });
  return { modules, output, reports: output?.diagnostics ?? reports };
}

/** A module before its entry point is settled. */
interface Survey extends Request {
  limits: Limits;
  whole: Reflection;
  choices: string[];
}

function survey(spvx: Spvx, request: Request): Survey {
  const [{ name, bytes }, limits] = [request, readLimits(request.edits)];
  const whole = spvx.reflect({ name, bytes, limits });
  const entries = whole.entry_points;
  const choices = entries.map((entry) => `${entry.name} (${entry.stage})`);
  if (entries.length > 1 && new Set(entries.map(({ stage }) => stage)).size === entries.length) {
    choices.push(ALL_ENTRIES);
  }
  const choice = choices.length === 1 ? choices[0] : choices.find((label) => label === request.choice);
  return { ...request, limits, whole, choices, choice };
}

function chosenOf({ whole, choices, choice }: Survey): EntryPoint[] {
  return whole.entry_points.filter((_, index) => choice === ALL_ENTRIES || choice === choices[index]);
}

/** Gives each module that has no choice its first entry point that can be linked with the others. */
function settleChoices(surveys: Survey[]): void {
  for (const own of surveys) {
    const taken = surveys.flatMap(chosenOf).map(({ stage }) => stage);
    const fits = ({ stage }: EntryPoint) => surveys.length === 1 || (stage !== "comp" && !taken.includes(stage));
    own.choice ??= own.choices[Math.max(own.whole.entry_points.findIndex(fits), 0)];
  }
}

function read(spvx: Spvx, surveyed: Survey): ReadModule {
  const { name, bytes, limits, whole, choices, choice, edits: texts } = surveyed;
  const [entries, chosen] = [whole.entry_points, chosenOf(surveyed)];
  // The only entry point needs no choice, and then the reflection also has what it does not use.
  const entry = entries.length > 1 && chosen.length === 1 ? { entry: chosen[0].name, stage: chosen[0].stage } : {};
  const shader = { name, bytes, limits, ...entry, edits: readEdits(texts, name, whole, chosen) };
  const reflection = "entry" in entry || shader.edits.length ? spvx.reflect(shader) : whole;
  return { name, shader, entries, chosen, choices, choice, reflection };
}

/** The result, or else nothing and one more report. */
function attempt<Result>(reports: Report[], step: () => Result): Result | undefined {
  try {
    return step();
  } catch (error) {
    if (error instanceof SpvxError) reports.push(error.diagnostic);
    else if (error instanceof TypingError) reports.push({ severity: "error", help: null, rendered: error.message });
    else throw error;
    return undefined;
  }
}
