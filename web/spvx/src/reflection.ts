// What a module declares. `docs/reflection.md` describes the format.

import type { Stage } from "./options.js";

/** Variables, types and constants refer to each other by their result ids. Names are as the module has them. */
export interface Reflection {
  version: 1;
  spirv_version: [major: number, minor: number];
  /** Such as `GLSL` or `HLSL`, if the module says so. */
  source_language: string | null;
  source_version: number | null;
  capabilities: string[];
  extensions: string[];
  entry_points: EntryPoint[];
  variables: Variable[];
  built_ins: BuiltIn[];
  specialization_constants: Constant[];
  buffer_pointers: { ty: number; pointee: number; alignment: number | null }[];
  types: Type[];
  /** The further structs, arrays and physical pointers, which only code uses. Empty for one entry point. */
  other_types: Type[];
}

export interface EntryPoint {
  /** Its place among the module's entry points. */
  id: number;
  name: string;
  stage: Stage;
  execution_modes: Annotation[];
  workgroup_size: [Count, Count, Count] | null;
  /** Whether the module has that built-in, which overrides the execution mode. */
  has_workgroup_size_built_in: boolean;
  /** The variables that it lists. */
  interface: number[];
  /** The variables that it uses statically. */
  uses: number[];
  sampler_pairs: { image: number; sampler: number; sampler_element: number | null; is_comparison: boolean }[];
}

/** A number, a string or an enumerant, or a result id. */
export type Operand = number | string | { id: number };

/** A decoration or an execution mode. */
export interface Annotation {
  name: string;
  operands: Operand[];
  /** The word of the module that holds its first operand. */
  word_offset: number | null;
}

/** The length of an array, or one dimension of a workgroup. */
export interface Count {
  /** With every specialisation constant at its default; null for a runtime array. */
  value: number | null;
  is_specialized: boolean;
  constant: number | null;
  /** The result id of the constant or the expression that gives it, if it is specialised. */
  expression: number | null;
}

// biome-ignore format: a table
export type VariableKind =
  | "uniform_buffer" | "storage_buffer" | "push_constants" | "shader_record_buffer" | "plain_uniform" | "atomic_counter"
  | "combined_sampler" | "texture" | "storage_image" | "sampler" | "subpass_input" | "acceleration_structure" | "tensor"
  | "descriptor_heap" | "input" | "output" | "built_in_input" | "built_in_output" | "workgroup" | "private" | "other";

export interface Variable {
  id: number;
  /** Where it is declared, in words. */
  word_offset: number;
  kind: VariableKind;
  storage_class: string;
  /** For a block, the name of the instance. */
  name: string;
  block_name: string | null;
  ty: number;
  /** Its type without array dimensions. */
  element_type: number;
  array_sizes: Count[];
  set: number | null;
  binding: number | null;
  location: number | null;
  decorations: Annotation[];
  block_size: number | null;
  runtime_array_stride: number | null;
  is_used: boolean;
  is_read: boolean;
  is_written: boolean;
  is_compared: boolean;
  is_interlocked: boolean;
  read_ranges: ByteRange[];
  written_ranges: ByteRange[];
  counter_buffer: number | null;
  user_semantic: string | null;
}

export interface ByteRange {
  start: number;
  /** Null if the bytes go on to the end of a runtime array. */
  end: number | null;
}

export interface MemberId {
  parent: number;
  index: number;
}

export interface BuiltIn {
  name: string;
  variable: number;
  member: MemberId | null;
  ty: number;
  is_read: boolean;
  is_written: boolean;
}

// biome-ignore format: a table
export type Scalar =
  | "bool" | "i8" | "u8" | "i16" | "u16" | "i32" | "u32" | "i64" | "u64"
  | "f16" | "f32" | "f64" | "bf16" | "f8e4m3" | "f8e5m2";

/** A specialisation constant. An integer that a `number` cannot hold exactly is a `bigint`. */
export interface Constant {
  /** Its result id, by which edits name it. */
  id: number;
  name: string;
  spec_id: number;
  scalar: Scalar;
  /** Null for an infinity or a NaN. */
  default: boolean | number | bigint | null;
  default_bits: number | bigint;
}

export type Type = { id: number; name: string; size: number | null; decorations: Annotation[] } & (
  | { kind: "numeric"; scalar: Scalar; rows: number; columns: number }
  | { kind: "array"; element: number; length: Count; stride: number | null }
  | { kind: "struct"; members: Member[] }
  | { kind: "pointer"; pointee: number; is_physical: boolean; stride: number | null }
  | {
      kind: "image";
      texel: number;
      dimension: string;
      is_depth: boolean;
      is_arrayed: boolean;
      is_multisampled: boolean;
      is_storage: boolean;
      format: string;
    }
  | { kind: "sampled_image"; image: number }
  | { kind: "sampler" | "acceleration_structure" }
  | { kind: "tensor"; element: number; rank: number | null }
  | { kind: "other"; instruction: string }
);

export interface Member {
  id: MemberId;
  name: string;
  ty: number;
  offset: number | null;
  size: number | null;
  matrix_stride: number | null;
  is_row_major: boolean;
  location: number | null;
  user_semantic: string | null;
  decorations: Annotation[];
}
