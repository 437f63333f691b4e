// What a host needs to know. `docs/manifest.schema.json` describes each field.

import type { Stage, Target } from "./options.js";

/** Of one translation. */
export interface Manifest {
  version: 1;
  target: Target;
  /** The entry point's name in the module. */
  entry_point: string;
  stage: Stage;
  /** The entry function's name in the source. */
  function: string;
  /** The HLSL profile, such as `vs_5_0`. */
  profile: string | null;
  compiler_flags: string[];
  patch_size: number | null;
  resources: Resource[];
  inputs: StageVariable[];
  outputs: StageVariable[];
  specialization_constants: { id: number; name: string; macro_name: string | null }[];
  /** The GLSL extensions that the source enables. */
  extensions: string[];
  host_state: HostState[];
  /** How many slots of each class the device has to have. */
  slot_counts: Record<SlotClass, number>;
  /** How much the source takes of what else a device limits. */
  limits: DeviceLimits;
  /** From `hlsl40`, the least feature level of Direct3D. */
  feature_level: FeatureLevel | null;
  /** What a Direct3D device has to have beyond that, such as `WaveOps`. */
  optional_features: string[];
  /** How many clip distances the host has to enable on OpenGL. */
  clip_distances: number;
  /** The greatest magnitude of an integer for which the source is exact, where the target may hold them in floats. */
  integer_limit: number | null;
  /** On Direct3D, the declaration that stands for transform feedback. */
  stream_output: CapturedOutput[];
}

export interface CapturedOutput {
  stream: number;
  semantic: string;
  first_component: number;
  components: number;
  buffer: number;
  offset: number;
  stride: number;
}

/** Of a linked program. */
export interface ProgramManifest {
  version: 1;
  target: Target;
  resources: Resource[];
  /** The inputs of the vertex stage. */
  attributes: StageVariable[];
  host_state: HostState[];
  /** From `hlsl40`, the least feature level of Direct3D. */
  feature_level: FeatureLevel | null;
  /** What a Direct3D device has to have beyond that, such as `WaveOps`. */
  optional_features: string[];
  /** With the option `rootSignature`. */
  root_signature: { text: string; ranges: RootRange[] } | null;
  stages: Manifest[];
}

export type FeatureLevel = "10_0" | "10_1" | "11_0" | "11_1";

export interface DeviceLimits {
  input_locations: number;
  output_locations: number;
  uniform_vectors: number;
  uniform_buffer_bytes: number;
  workgroup_invocations: number;
  workgroup_bytes: number;
}

/** Where a root signature has the registers of one resource, or of its sampler. */
export interface RootRange {
  parameter: number;
  kind: "constants" | "buffer" | "table";
  register_class: "b" | "t" | "s" | "u";
  slot: number;
  space: number;
  offset: number;
  count: number | null;
}

export type SlotClass = "uniform" | "texture" | "sampler" | "storage" | "image";

// biome-ignore format: a table
export type ResourceKind =
  | "uniform_buffer" | "storage_buffer" | "push_constants" | "texture" | "sampler" | "combined_sampler"
  | "storage_image" | "subpass_input" | "plain_uniform" | "draw_parameters" | "workgroup_count" | "base_vertex"
  | "base_instance" | "draw_index" | "image_size" | "framebuffer_height" | "half_pixel" | "acceleration_structure"
  | "shader_record" | "tensor" | "viewport_size" | "addressed_memory" | "buffer_size" | "level_count"
  | "sample_count" | "view_index" | "heap_data";

/** What the host has to set in order to draw what Vulkan draws. */
// biome-ignore format: a table
export type HostState =
  | "opposite_front_face" | "mirrored_rows" | "zero_to_one_depth" | "first_provoking_vertex" | "program_point_size"
  | "seamless_cube_maps" | "clip_distances" | "point_sprites" | "sprite_rasterization";

export interface Descriptor {
  set: number;
  binding: number;
}

/** Something that the source declares and the host binds. */
export interface Resource {
  /** Its name in the source; for a block, the name of the block. */
  name: string;
  kind: ResourceKind;
  descriptor: Descriptor | null;
  class: SlotClass | null;
  register_class: "b" | "t" | "s" | "u" | null;
  /** Its binding, unit or register; null for what is set by name. */
  slot: number | null;
  space: number;
  /** The length of the array: 1 if it is none, null if it is unbounded. */
  count: number | null;
  /** The bytes to bind to a uniform buffer. */
  size: number | null;
  dimension: "1d" | "2d" | "3d" | "cube" | "rectangle" | "buffer" | "subpass" | null;
  /** The dimension with what else the image is, such as `2d_array_uint`. */
  image_type: string | null;
  is_comparison: boolean;
  stride: number | null;
  sampler_slot: number | null;
  sampler_space: number | null;
  /** The separate sampler that was combined with this image. */
  sampler_descriptor: Descriptor | null;
  sampler_element: number | null;
  /** The uniforms that stand for a buffer that is not declared as a block. */
  uniforms: PlainUniform[];
  /** What to bind in its place, if the target lacks such a resource. */
  form: "handles" | "buffer_texture" | "texture_2d" | "uniform_block" | "cube_faces" | null;
  /** The format of a storage image, or of the texture that stands for a storage buffer. */
  format: string | null;
  /** The length that spvx gave an array in place of the module's. */
  length: number | null;
  /** Where the first element of an array lies in a descriptor heap. */
  heap_index: number | null;
  /** In a heap that the module lays out in bytes, the size of each descriptor. */
  heap_stride: number | null;
  /** Element `i` of addressed memory starts at the address `(i + 1) * address_step`. */
  address_step: number | null;
  /** On `hlsl30`, in a stage's manifest, its first `c` register. */
  constant_register: number | null;
}

/** A uniform that the host sets, by name, from the bytes of a buffer. */
export interface PlainUniform {
  name: string;
  /** Its path within the block, by the module's own names. */
  member_name: string | null;
  /** Whether the source reads it. If not, the host need not set it. */
  is_used: boolean;
  /** On `hlsl30`, in a stage's manifest, its first `c` register. */
  constant_register: number | null;
  element: number;
  offset: number;
  type_name: string;
  rows: number;
  columns: number;
  count: number;
  array_stride: number;
  matrix_stride: number;
  is_row_major: boolean;
}

/** An input or an output of the source. */
export interface StageVariable {
  name: string;
  semantic: string | null;
  location: number;
  index: number;
  type_name: string;
  array_length: number | null;
  is_flat: boolean;
  /** The number, base included, that the host feeds to this attribute. */
  builtin: "VertexIndex" | "InstanceIndex" | null;
}
