// A reflection as a table, with the whole of it as JSON below.

import type { Manifest, Reflection, Type, Variable } from "spvx";
import { element } from "./dom.js";

type Types = Map<number, Type>;

export function showReflection(reflection: Reflection, manifest: Manifest | undefined): HTMLElement[] {
  const types: Types = new Map(reflection.types.map((type) => [type.id, type]));
  const shown = reflection.variables.filter(({ kind }) => kind !== "private" && !kind.startsWith("built_in"));
  const rows = [
    row("th", "", ["Name", "Kind", "Type", "Place", "Bytes"]),
    ...shown.flatMap((variable) => variableRows(variable, types)),
    ...reflection.specialization_constants.map(({ id, name, scalar, spec_id, default: value }) =>
      row("td", "", [name || `%${id}`, "constant", `${scalar} = ${value ?? "not finite"}`, `id ${spec_id}`, ""]),
    ),
    ...reflection.built_ins
      .filter(({ is_read, is_written }) => is_read || is_written)
      .map(({ name, ty }) => row("td", "", [name, "built-in", typeName(ty, types), "", ""])),
  ];
  const parts = [element("table", "", rows), json("Reflection as JSON", reflection)];
  return manifest ? [...parts, json("Manifest as JSON", manifest)] : parts;
}

function variableRows(variable: Variable, types: Types): HTMLElement[] {
  const { id, name, block_name, kind, ty, set, binding, location, block_size } = variable;
  const descriptor = binding === null ? "" : `set ${set ?? 0}, binding ${binding}`;
  const place = location === null ? descriptor : `location ${location}`;
  const block = types.get(variable.element_type);
  const members = (block?.kind === "struct" ? block.members : []).map((member) => {
    const offset = member.offset === null ? "" : `offset ${member.offset}`;
    return row("td", "member", [member.name || member.id.index, "", typeName(member.ty, types), offset, member.size]);
  });
  const title = name || block_name || `%${id}`;
  return [row("td", "", [title, kind.replaceAll("_", " "), typeName(ty, types), place, block_size]), ...members];
}

function typeName(id: number, types: Types): string {
  let [type, lengths] = [types.get(id), ""];
  for (; type?.kind === "array"; type = types.get(type.element)) lengths += `[${type.length.value ?? ""}]`;
  if (type?.kind === "sampled_image") type = types.get(type.image);
  switch (type?.kind) {
    case "numeric":
      return [type.scalar, ...[type.columns, type.rows].filter((count) => count > 1)].join("x") + lengths;
    case "image":
      return `image ${type.dimension}${type.is_arrayed ? " array" : ""}${lengths}`;
    default:
      return (type?.name || type?.kind.replaceAll("_", " ") || `%${id}`) + lengths;
  }
}

function row(tag: "th" | "td", className: string, cells: (string | number | null)[]): HTMLElement {
  return element(
    "tr",
    className,
    cells.map((cell) => element(tag, "", [String(cell ?? "")])),
  );
}

function json(title: string, value: object): HTMLElement {
  const text = JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part), 2);
  return element("details", "", [element("summary", "", [title]), element("pre", "", [text])]);
}
