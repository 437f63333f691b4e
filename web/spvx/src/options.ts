import type { Manifest, ProgramManifest, ResourceKind, SlotClass } from "./manifest.js";

/** Every target, without the aliases `webgl1` and `webgl2`. */
// biome-ignore format: a line for each language
export const targets = [
  "vulkan",
  "glsl110", "glsl120", "glsl130", "glsl140", "glsl150", "glsl330",
  "glsl400", "glsl410", "glsl420", "glsl430", "glsl440", "glsl450", "glsl460",
  "essl100", "essl300", "essl310", "essl320",
  "hlsl30", "hlsl40", "hlsl41", "hlsl50", "hlsl51",
  "hlsl60", "hlsl61", "hlsl62", "hlsl63", "hlsl64", "hlsl65", "hlsl66", "hlsl67", "hlsl68",
] as const;

/** A language and its version. */
export type Target = (typeof targets)[number] | "webgl1" | "webgl2";

// biome-ignore format: a table
export type Stage =
  | "vert" | "tesc" | "tese" | "geom" | "frag" | "comp" | "task" | "mesh"
  | "rgen" | "rint" | "rahit" | "rchit" | "rmiss" | "rcall";

// biome-ignore format: a table
export type Fixup =
  | "flip-y" | "signed-depth" | "unsigned-depth" | "flip-fragment-y" | "flip-point-coord" | "flip-facing"
  | "flip-tessellation";

// biome-ignore format: a table
export type TessellationMode =
  | "triangles" | "quads" | "isolines" | "equal" | "fractional-even" | "fractional-odd" | "cw" | "ccw" | "points";

// biome-ignore format: a table
export type PixelLocalFormat =
  | "r11f_g11f_b10f" | "r32f" | "rg16f" | "rgb10_a2" | "rgba8" | "rg16"
  | "rgba8i" | "rg16i" | "rgb10_a2ui" | "rgba8ui" | "rg16ui" | "r32ui";

/** A convention or a switch of SPIRV-Cross. `docs/migrating.md` says which flag each stands for. */
// biome-ignore format: a table
export type CrossOption =
  | "interface" | "unused-resources" | "push-constant-block" | "inherited-bindings" | "no-420pack"
  | "column-semantics" | "auto-push" | "auto-cbv" | "auto-srv" | "auto-uav" | "auto-sampler" | "zero-bases"
  | "dummy-sampler" | "declared-image-access" | "noncoherent-fetch" | "relaxed-nan" | "temporaries"
  | "no-16-bit-types" | "no-position" | "no-point-size" | "no-clip-distance" | "no-cull-distance";

/** A way in which source may give other results than its module. `spvx explain CODE` describes each. */
// biome-ignore format: a table
export type Approximation =
  | "all" | "float-controls" | "unfused-fma" | "precise-dropped" | "invariant-dropped" | "nan-test" | "integer-range"
  | "unsigned-as-signed" | "loop-bound" | "flat-interpolated" | "point-size" | "point-coord" | "tessellation-assumed"
  | "patch-size-assumed" | "payload-assumed" | "integer-sampling" | "image-format" | "post-depth-coverage"
  | "webgl-struct-depth" | "shared-binding";

/** Chooses among several entry points. What is left out matches any. */
export interface EntryChoice {
  /** The name of the entry point. */
  entry?: string;
  /** Its stage. */
  stage?: Stage;
}

/** How to translate. Each option has the name and the meaning of the command's flag, where there is one. */
export interface Options extends EntryChoice {
  target: Target;
  /** Fixes slots: a binding map, an earlier manifest, or the JSON text of either. */
  bindings?: BindingMap | Manifest | ProgramManifest | string;

  /** Accepts source that has these approximations, which is otherwise refused. */
  allow?: readonly Approximation[];
  /** What reaches the rasteriser. */
  topology?: "points" | "lines" | "triangles";
  /** Starts variables at zero, if they could be read before they are assigned. */
  zeroVariables?: boolean;
  /** Gives arrays of arrays one dimension. */
  flattenArrays?: boolean;
  /** Writes `#line`, if the module carries source lines. */
  lineDirectives?: boolean;
  /** Lines to add at the top, after `#version` and the extensions. */
  headerLine?: string | readonly string[];
  /** Leaves out white space, and shortens the names that no host needs. */
  compact?: boolean;

  /** Draws what Vulkan draws: upright in a `window`, or with the same rows in a `texture`. */
  matchVulkan?: "window" | "texture";
  /** Changes coordinates one by one. */
  fixup?: readonly Fixup[];

  /** GLSL may use these extensions and no others. An empty list forbids all. */
  extensions?: readonly string[];
  /** The stage that reads the outputs, where GLSL links stages by name. */
  nextStage?: Stage;
  /** Declares uniform buffers as `blocks`, as `loose` uniforms, or as one `flat` array of `vec4`. */
  uniformBlocks?: "blocks" | "loose" | "flat";
  /** Keeps blocks of varyings, which are otherwise flattened. */
  ioBlocks?: boolean;
  /** Writes a stage of a separable program. */
  separateShaderObjects?: boolean;
  /** The default precision of floats in GLSL ES. */
  floatPrecision?: "mediump" | "highp";
  /** The default precision of integers in GLSL ES. */
  intPrecision?: "mediump" | "highp";
  /** Declares these images as `samplerExternalOES`. */
  externalSampler?: readonly (readonly [set: number, binding: number])[];
  /** Reads these subpass inputs from colour outputs. */
  framebufferFetch?: readonly (readonly [attachment: number, location: number])[];
  /** Reads these subpass inputs from variables that are declared elsewhere. */
  subpassVariable?: readonly (readonly [attachment: number, name: string, components: number])[];
  /** Reads these fragment inputs from pixel local storage. */
  pixelLocalInput?: readonly (readonly [location: number, format: PixelLocalFormat])[];
  /** Writes these fragment outputs to pixel local storage. */
  pixelLocalOutput?: readonly (readonly [location: number, format: PixelLocalFormat])[];
  /** Draws this many views with `OVR_multiview2`. */
  viewCount?: number;

  /** The modes that the other tessellation stage has. */
  tessellation?: readonly TessellationMode[];
  /** How many control points a hull or a domain shader reads. */
  patchSize?: number;
  /** How many bytes the caller's payload has, for a ray-tracing shader that declares none. */
  payloadSize?: number;
  /** What the storage images of floats hold that have no format. */
  imageFormat?: "float" | "unorm" | "snorm";
  /** How samplers address integer textures, below `hlsl67`. */
  addressMode?: "repeat" | "mirror" | "clamp";
  /** Names the entry function in HLSL. */
  exportName?: string;
  /** Declares varyings in HLSL with their own types, and not as a register for each location. */
  packedVaryings?: boolean;
  /** Uses structured buffers in place of byte-address ones, where the layout allows. */
  structuredBuffers?: boolean;
  /** The view of a read-only storage buffer; by default `srv`. */
  readOnlyBuffers?: "srv" | "uav";
  /** The view of a storage image that is not written; by default `uav`. */
  readOnlyImages?: "srv" | "uav";
  /** Gives vertex attributes these semantics. */
  vertexSemantic?: readonly (readonly [location: number, semantic: string])[];
  /** Gives vertex attributes the semantics that the module carries. */
  moduleSemantics?: boolean;

  /** Follows SPIRV-Cross in these ways. With `interface`, a host gets that tool's names and slots. */
  cross?: readonly CrossOption[];
  /** In GLSL, declares these plain uniforms, images, inputs or outputs with other types. */
  variableType?: readonly (readonly [variable: string, type: string])[];
  /** In GLSL, does not declare these variables, and writes something else for each. */
  substitute?: readonly (readonly [variable: string, substitute: string])[];
  /** Reads these subpass inputs from pixel local storage. */
  pixelLocalAttachment?: readonly (readonly [attachment: number, format: PixelLocalFormat])[];
  /** On `vulkan`, declares what lies in a descriptor heap at this set and binding. */
  heapBinding?: readonly [set: number, binding: number];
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
