// A manifest as a table of what the host binds on the target, beside where Vulkan has it.

import type { Descriptor, Manifest, ProgramManifest, Resource, SlotClass, StageVariable, Target } from "spvx";
import { element, row, table } from "./dom.js";

const OPENGL_SLOTS: Record<SlotClass, string> = {
  uniform: "uniform binding",
  storage: "storage binding",
  texture: "texture unit",
  sampler: "sampler unit",
  image: "image unit",
};

export function bindingsOf(manifest: Manifest | ProgramManifest): HTMLElement[] {
  const stages = "stages" in manifest ? manifest.stages : [manifest];
  const [first, last] = [stages[0], stages[stages.length - 1]];
  const constants = distinct(stages.flatMap((stage) => stage.specialization_constants));
  // In Direct3D 9 each stage has registers of its own, which a program's manifest leaves to those of its stages.
  const resources =
    manifest.target === "hlsl30" && stages.length > 1
      ? stages.flatMap(({ resources, stage }) =>
          resources.flatMap((own) => resourceRows(own, "hlsl30", ` in ${stage}`)),
        )
      : distinct(manifest.resources).flatMap((resource) => resourceRows(resource, manifest.target, ""));
  const rows = [
    ...resources,
    ...first.inputs.map((input) => variableRow(input, first.stage === "vert" ? "attribute" : "input")),
    ...last.outputs.map((output) => variableRow(output, "output")),
    ...constants.map(({ id, name, macro_name: macro }) =>
      row([name, "constant", macro ? `macro ${macro}` : `constant_id ${id}`, `constant ${id}`, ""]),
    ),
  ];
  const headings = ["Name in the source", "Kind", `On ${manifest.target}`, "In the module", "Bytes"];
  const extensions = distinct(stages.flatMap((stage) => stage.extensions));
  return [
    rows.length ? table(headings, rows) : element("p", {}, ["Nothing."]),
    ...list("State that the host sets", manifest.host_state),
    ...list("Extensions", extensions),
    ...list("Profiles", distinct(stages.flatMap(({ profile }) => profile ?? []))),
    ...list("Compiler flags", distinct(stages.flatMap((stage) => stage.compiler_flags))),
    ...list("Feature level", manifest.feature_level ? [manifest.feature_level] : []),
    ...list("Optional features", manifest.optional_features),
  ];
}

/** Several stages may list the same thing. */
function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

const titleOf = (name: string, count: number | null): string => (count === 1 ? name : `${name}[${count ?? ""}]`);

/** `scope` follows each slot, to say whose it is. */
function resourceRows(resource: Resource, target: Target, scope: string): HTMLElement[] {
  const { name, kind, form, count, size, uniforms } = resource;
  const what = (form ? `${kind} as ${form}` : kind).replaceAll("_", " ");
  const members = uniforms.map(({ name, count, type_name: type, constant_register: register, is_used, offset }) => {
    const slot = !is_used ? "unused" : register === null ? "by name" : `c${register}`;
    return row([titleOf(name, count), type, slot + scope, `offset ${offset}`, ""], "member");
  });
  return [row([titleOf(name, count), what, slotOf(resource, target) + scope, originOf(resource), size]), ...members];
}

function slotOf(resource: Resource, target: Target): string {
  const { slot, space, register_class: letter, sampler_slot: samplerSlot, heap_index: heapIndex } = resource;
  if (heapIndex !== null) return `heap index ${heapIndex}`;
  if (target === "vulkan") return slot === null ? "" : describe({ set: space, binding: slot });
  if (resource.constant_register !== null) return `c${resource.constant_register}`;
  if (slot === null || !resource.class) return resource.uniforms.length ? "uniforms" : "by name";
  if (!letter) return `${OPENGL_SLOTS[resource.class]} ${slot}`;
  const register = (name: string, space: number | null) => (space ? `${name}, space${space}` : name);
  const sampler = samplerSlot === null ? [] : [register(`s${samplerSlot}`, resource.sampler_space)];
  return [register(`${letter}${slot}`, space), ...sampler].join(" and ");
}

function originOf({ descriptor, sampler_descriptor: sampler }: Resource): string {
  if (!descriptor) return "";
  return sampler ? `${describe(descriptor)}\nwith the sampler\n${describe(sampler)}` : describe(descriptor);
}

const describe = ({ set, binding }: Descriptor): string => `set ${set}, binding ${binding}`;

function variableRow(variable: StageVariable, kind: string): HTMLElement {
  const { name, type_name: type, array_length: length, semantic, location, index, builtin } = variable;
  const place = index ? `location ${location}, index ${index}` : `location ${location}`;
  return row([titleOf(name, length ?? 1), `${type} ${kind}`, semantic ?? place, builtin ?? place, ""]);
}

function list(title: string, items: string[]): HTMLElement[] {
  return items.length ? [element("p", {}, [`${title}: `, element("code", {}, [items.join(", ")])])] : [];
}
