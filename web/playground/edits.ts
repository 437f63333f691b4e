// The edits and the limits that help lines name. They belong to one module, and so are not in the table of options.

import type { Edit, EntryPoint, Limits, Operand, Reflection, Variable } from "spvx";
import type { Flag } from "./fields.js";

const FLAGS = {
  constant: ["ID=VALUE", "Fix a specialisation constant, given by its id or its name"],
  "set-decoration": [
    "VARIABLE=DECORATION[,OPERAND]",
    "Add or replace a decoration, as in `albedo=Binding,3` or `in:0=Flat`",
  ],
  "set-mode": ["MODE[,OPERAND]", "Add or replace an execution mode, as in `OutputVertices,4`"],
  "clear-mode": ["MODE", "Remove an execution mode"],
  limit: ["NAME=N", "Raise or lower a limit, as in `type-depth=512`"],
};

type Name = keyof typeof FLAGS;

/** The lines that were typed for each flag. */
export type EditTexts = Partial<Record<Name, string[]>>;

export const editFlags: Flag[] = Object.entries(FLAGS).map(([name, [form, help]]) => {
  return { name, key: name, takes: "many", form, choices: [], help };
});

export class TypingError extends Error {
  constructor(name: Name, problem: string) {
    super(`error[argument]: \`--${name}\`: ${problem}\n`);
  }
}

export function readLimits(texts: EditTexts): Limits {
  const limits = assignments(texts, "limit").map(([name, value]) => {
    if (!/^\d+$/.test(value)) throw new TypingError("limit", `expected a whole number, not \`${value}\``);
    return [name, Number(value)];
  });
  return Object.fromEntries(limits);
}

export function readEdits(texts: EditTexts, file: string, module: Reflection, entries: EntryPoint[]): Edit[] {
  const constants = assignments(texts, "constant").map(([item, value]): Edit => {
    const found = module.specialization_constants.find(({ name, spec_id }) => [name, `${spec_id}`].includes(item));
    if (!found) throw new TypingError("constant", `${file} has no specialisation constant \`${item}\``);
    return { op: "fixConstant", id: found.id, value: constantValue(value) };
  });
  const decorations = assignments(texts, "set-decoration").map(([item, value]): Edit => {
    const found = module.variables.filter((variable) => namesOf(variable).includes(item));
    if (!found.length) throw new TypingError("set-decoration", `${file} has no variable \`${item}\``);
    if (found.length > 1) {
      const ids = found.map(({ id }) => `%${id}`).join(", ");
      throw new TypingError("set-decoration", `\`${item}\` is several variables of ${file}, so give one of ${ids}`);
    }
    return { op: "setDecoration", id: found[0].id, ...annotation(value) };
  });
  const modes = entries.flatMap(({ id: entryPoint }) => [
    ...(texts["clear-mode"] ?? []).map((name): Edit => ({ op: "clearExecutionMode", entryPoint, name })),
    ...(texts["set-mode"] ?? []).map((text): Edit => ({ op: "setExecutionMode", entryPoint, ...annotation(text) })),
  ]);
  return [...constants, ...decorations, ...modes];
}

/** As the command takes them. */
function namesOf({ id, name, block_name, kind, set, binding, location }: Variable): (string | null)[] {
  const descriptor = binding === null ? null : `${set ?? 0}:${binding}`;
  const side = kind === "input" ? "in" : kind === "output" ? "out" : null;
  return [name, block_name, `%${id}`, descriptor, side && location !== null ? `${side}:${location}` : null];
}

function assignments(texts: EditTexts, name: Name): [string, string][] {
  return (texts[name] ?? []).map((text) => {
    const [, left, right] = text.match(/^(.+?)\s*=\s*(.+)$/) ?? [];
    if (!right) throw new TypingError(name, `expected ${FLAGS[name][0]}, not \`${text}\``);
    return [left, right];
  });
}

function constantValue(text: string): boolean | number | bigint {
  if (text === "true" || text === "false") return text === "true";
  if (/^(-?\d+|0x[\da-f]+)$/i.test(text)) return BigInt(text);
  if (!Number.isNaN(Number(text))) return Number(text);
  throw new TypingError("constant", `expected \`true\`, \`false\` or a number, not \`${text}\``);
}

function annotation(text: string): { name: string; operands: Operand[] } {
  const [name, ...operands] = text.split(/\s*,\s*/);
  return { name, operands: operands.map((operand) => (/^\d+$/.test(operand) ? Number(operand) : operand)) };
}
