import type { Manifest, ProgramManifest, ResourceKind, SlotClass } from "./manifest.js";
import type { NamedOptions } from "./named-options.js";

export type * from "./named-options.js";

/** Every target. */
// biome-ignore format: a line for each language
export const targets = [
  "vulkan",
  "glsl110", "glsl120", "glsl130", "glsl140", "glsl150", "glsl330",
  "glsl400", "glsl410", "glsl420", "glsl430", "glsl440", "glsl450", "glsl460",
  "essl100", "essl300", "essl310", "essl320", "webgl1", "webgl2",
  "hlsl30", "hlsl40", "hlsl41", "hlsl50", "hlsl51",
  "hlsl60", "hlsl61", "hlsl62", "hlsl63", "hlsl64", "hlsl65", "hlsl66", "hlsl67", "hlsl68",
] as const;

/** A language and its version. */
export type Target = (typeof targets)[number];

/** Chooses among several entry points. What is left out matches any. */
export type EntryChoice = Pick<NamedOptions, "entry" | "stage">;

/** How to translate. */
export interface Options extends NamedOptions {
  target: Target;
  /** Fixes slots: a binding map, an earlier manifest, or the JSON text of either. */
  bindings?: BindingMap | Manifest | ProgramManifest | string;
}

/** The slots that a host fixes, in the JSON format of the command's `--bindings`. */
export interface BindingMap {
  version: 1;
  bindings?: readonly Binding[];
  /** Each puts the resources that it matches in the slot `binding + shift`. */
  rules?: readonly { shift: number; set?: number; class?: SlotClass; space?: number }[];
  /** How many slots of a class the host has. */
  limits?: Partial<Record<SlotClass, number>>;
}

/** The slot of one resource: by its descriptor, or by its kind if it has none. */
export type Binding = ({ set: number; binding: number } | { kind: ResourceKind }) & {
  slot: number;
  space?: number;
  class?: SlotClass;
  /** Only for the image as it is combined with this separate sampler. */
  sampler?: { set: number; binding: number; element?: number };
  /** Only for the declaration that compares depth, or for the one that does not. */
  comparison?: boolean;
  /** Only for the declaration with this `image_type`, where several images share the descriptor. */
  image_type?: string;
};
