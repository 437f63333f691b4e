// The parts of `src/job.rs` that WebGL can run, as serde writes them.

export type Numeric = "Float" | "Signed" | "Unsigned";

export interface Image {
  shape: "Line" | "Plane" | "Volume" | "Cube";
  arrayed: boolean;
  format: "Depth32" | { Rgba32?: Numeric };
  extent: [number, number, number];
  layers: number;
  levels: number;
}

export interface Memory {
  bytes: number[];
  view: { Image?: Image };
}

export interface Sampler {
  wrap: "Repeat" | "Mirror" | "Clamp";
  compares: boolean;
}

export interface Attachment {
  location: number;
  numeric: Numeric;
  memory: number;
  per_instance: boolean;
}

export interface Program {
  version: { number: number };
  sources: [stage: string, source: string][];
  uniforms: { name: string; setter: string; words: number[] }[];
  blocks: [kind: string, name: string, slot: number][];
  attributes: [name: string, location: number][];
}

export interface Draw {
  topology: "Points" | "Triangles";
  vertices: number;
  instances: number;
  base_vertex: number;
  attributes: Attachment[];
  framebuffer: { width: number; colors: Attachment[]; depth: number | null; dual_source: boolean };
}

export interface Job {
  pipeline: { OpenGl: Program };
  memories: Memory[];
  bindings: { kind: string; slot: number; elements: { memory: number; sampler: Sampler | null }[] }[];
  work: { Draw: Draw };
}
