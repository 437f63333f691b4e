// `cargo xtask bless` writes this file from the table in `crates/spvx-options`.

export type AddressMode =
  | "repeat" | "mirror" | "clamp";

export type Approximation =
  | "all" | "float-controls" | "unfused-fma" | "precise-dropped" | "invariant-dropped"
  | "nan-test" | "non-finite" | "integer-range" | "unsigned-as-signed" | "loop-bound"
  | "flat-interpolated" | "point-size" | "point-coord" | "tessellation-assumed" | "patch-size-assumed"
  | "payload-assumed" | "integer-sampling" | "image-format" | "post-depth-coverage" | "comparison-level"
  | "integer-output" | "capture-dropped" | "array-length" | "offset-level" | "cube-seams"
  | "coarse-derivatives" | "clip-dropped" | "shared-binding";

export type CrossOption =
  | "interface" | "unused-resources" | "push-constant-block" | "inherited-bindings" | "no-420pack"
  | "column-semantics" | "auto-push" | "auto-cbv" | "auto-srv" | "auto-uav"
  | "auto-sampler" | "zero-bases" | "dummy-sampler" | "declared-image-access" | "noncoherent-fetch"
  | "relaxed-nan" | "temporaries" | "no-16-bit-types" | "no-position" | "no-point-size"
  | "no-clip-distance" | "no-cull-distance";

export type Fixup =
  | "flip-y" | "signed-depth" | "unsigned-depth" | "flip-fragment-y" | "flip-point-coord"
  | "flip-facing" | "flip-tessellation";

export type PixelLocalFormat =
  | "r11f_g11f_b10f" | "r32f" | "rg16f" | "rgb10_a2" | "rgba8"
  | "rg16" | "rgba8i" | "rg16i" | "rgb10_a2ui" | "rgba8ui"
  | "rg16ui" | "r32ui";

export type Precision =
  | "mediump" | "highp";

export type Stage =
  | "vert" | "tesc" | "tese" | "geom" | "frag"
  | "comp" | "task" | "mesh" | "rgen" | "rint"
  | "rahit" | "rchit" | "rmiss" | "rcall";

export type StorageBuffers =
  | "blocks" | "buffer-textures" | "2d-textures";

export type StorageFormat =
  | "rgba32f" | "rgba16f" | "r32f" | "rgba8" | "rgba8_snorm"
  | "rg32f" | "rg16f" | "r11f_g11f_b10f" | "r16f" | "rgba16"
  | "rgb10_a2" | "rg16" | "rg8" | "r16" | "r8"
  | "rgba16_snorm" | "rg16_snorm" | "rg8_snorm" | "r16_snorm" | "r8_snorm"
  | "rgba32i" | "rgba16i" | "rgba8i" | "r32i" | "rg32i"
  | "rg16i" | "rg8i" | "r16i" | "r8i" | "rgba32ui"
  | "rgba16ui" | "rgba8ui" | "r32ui" | "rgb10_a2ui" | "rg32ui"
  | "rg16ui" | "rg8ui" | "r16ui" | "r8ui";

export type Surface =
  | "window" | "texture";

export type TessellationMode =
  | "triangles" | "quads" | "isolines" | "equal" | "fractional-even"
  | "fractional-odd" | "cw" | "ccw" | "points";

export type TexelKind =
  | "float" | "unorm" | "snorm";

export type Topology =
  | "points" | "lines" | "triangles";

export type UniformBlocks =
  | "blocks" | "loose" | "flat";

export type View =
  | "srv" | "uav";

/** Each option has the name and the meaning of the command's flag, where there is one. */
export interface NamedOptions {
  /** The entry point, if the module has several. */
  entry?: string;
  /** The stage of the entry point. */
  stage?: Stage;
  /** Accept source that has these approximations, or `all`. `spvx explain` lists their codes. */
  allow?: readonly Approximation[];
  /** What reaches the rasteriser: points, lines or triangles. */
  topology?: Topology;
  /** Modes that the other tessellation stage has: triangles, quads or isolines; equal, fractional-even or fractional-odd; cw or ccw; points. */
  tessellation?: readonly TessellationMode[];
  /** How many control points a hull or a domain shader reads. Only in HLSL. */
  patchSize?: number;
  /** How many bytes the caller's payload has, for a ray-tracing or mesh shader that declares none. Only in HLSL. */
  payloadSize?: number;
  /** What storage images of floats with no format hold: float, unorm or snorm. Only in HLSL. */
  imageFormat?: TexelKind;
  /** How samplers address integer textures: repeat, mirror or clamp. Only in HLSL. */
  addressMode?: AddressMode;
  /** How many elements the host binds of this array of resources. */
  arrayLength?: readonly (readonly [set: number, binding: number, length: number])[];
  /** How many elements the host binds of any other array that has no length. */
  unboundedLength?: number;
  /** How many buffers the host binds for addresses to lead into. */
  addressedBuffers?: number;
  /** The format of this storage image, such as rgba16f. */
  storageFormat?: readonly (readonly [set: number, binding: number, format: StorageFormat])[];
  /** This image has one level. */
  singleLevel?: readonly (readonly [set: number, binding: number])[];
  /** Emulate subgroups of this size: 1 in any stage, or more through workgroup memory. */
  subgroupSize?: number;
  /** Take the view index from the host, which draws each view by itself. */
  viewPerDraw?: boolean;
  /** Start variables at zero, if they could be read before they are assigned. */
  zeroVariables?: boolean;
  /** Give arrays of arrays one dimension. */
  flattenArrays?: boolean;
  /** Write #line directives, if the module carries source lines. */
  lineDirectives?: boolean;
  /** Add a line at the top, after #version and the extensions. */
  headerLine?: string | readonly string[];
  /** Leave out white space, and shorten the names that no host needs. */
  compact?: boolean;
  /** Draw this many views with OVR_multiview, and read subpass inputs at the view's layer. */
  viewCount?: number;
  /** Draw what Vulkan draws: upright in a `window`, or with the same rows in a `texture`. */
  matchVulkan?: Surface;
  /** Change coordinates: flip-y, signed-depth, unsigned-depth, flip-fragment-y, flip-point-coord, flip-facing or flip-tessellation. */
  fixup?: readonly Fixup[];
  /** Use these extensions and no others. Only in GLSL. */
  extensions?: readonly string[];
  /** The stage that reads the outputs, where stages link by name: tesc, geom or frag. */
  nextStage?: Stage;
  /** Declare uniform buffers as `blocks` (the default), as `loose` uniforms, or as one `flat` array of vectors. Only in GLSL. */
  uniformBlocks?: UniformBlocks;
  /** Declare the push constants as `blocks`, `loose` or `flat`, whatever form uniform buffers have. Only in GLSL. */
  pushConstants?: UniformBlocks;
  /** Declare storage buffers that are only read as `blocks`, `buffer-textures` or `2d-textures`. Only in GLSL. */
  storageBuffers?: StorageBuffers;
  /** Declare this storage buffer as a uniform block of so many bytes. Only in GLSL. */
  uniformStorage?: readonly (readonly [set: number, binding: number, bytes: number])[];
  /** Keep blocks of varyings, which are otherwise flattened. Only in GLSL. */
  ioBlocks?: boolean;
  /** Write a stage of a separable program. Only in GLSL. */
  separateShaderObjects?: boolean;
  /** The default precision of floats in ES: mediump or highp (the default). Only in GLSL. */
  floatPrecision?: Precision;
  /** The default precision of integers in ES: mediump or highp (the default). Only in GLSL. */
  intPrecision?: Precision;
  /** Declare this image as samplerExternalOES. Only in GLSL. */
  externalSampler?: readonly (readonly [set: number, binding: number])[];
  /** Read this subpass input from that colour output. Only in GLSL. */
  framebufferFetch?: readonly (readonly [attachment: number, location: number])[];
  /** Read this subpass input from a variable that is declared elsewhere. Only in GLSL. */
  subpassVariable?: readonly (readonly [attachment: number, name: string, components: number])[];
  /** Read this fragment input from pixel local storage. Only in GLSL. */
  pixelLocalInput?: readonly (readonly [location: number, format: PixelLocalFormat])[];
  /** Write this fragment output to pixel local storage. Only in GLSL. */
  pixelLocalOutput?: readonly (readonly [location: number, format: PixelLocalFormat])[];
  /** Name the entry function, as a ray-tracing library exports it. Only in HLSL. */
  exportName?: string;
  /** When linking, give the stages a root signature for Direct3D 12. Only in HLSL. */
  rootSignature?: boolean;
  /** Take this array of resources from the descriptor heap, from that index on. Only in HLSL. */
  heapArray?: readonly (readonly [set: number, binding: number, first: number])[];
  /** Declare varyings with their own types, and not as a register for each location. Only in HLSL. */
  packedVaryings?: boolean;
  /** Use structured buffers in place of byte-address ones, where the layout allows. Only in HLSL. */
  structuredBuffers?: boolean;
  /** Bind read-only storage buffers as `srv` (the default) or as `uav`. Only in HLSL. */
  readOnlyBuffers?: View;
  /** Bind storage images that are not written as `srv` or as `uav` (the default). Only in HLSL. */
  readOnlyImages?: View;
  /** Give this vertex attribute that semantic. Only in HLSL. */
  vertexSemantic?: readonly (readonly [location: number, semantic: string])[];
  /** Give vertex attributes the semantics that the module carries. Only in HLSL. */
  moduleSemantics?: boolean;
  /** Follow SPIRV-Cross in these ways. With `interface`, a host gets that tool's names and slots. */
  cross?: readonly CrossOption[];
  /** Declare this plain uniform, image, input or output with another type. Only in GLSL. */
  variableType?: readonly (readonly [variable: string, ty: string])[];
  /** Do not declare this variable, and write something else for it. Only in GLSL. */
  substitute?: readonly (readonly [variable: string, substitute: string])[];
  /** Read this subpass input from pixel local storage. Only in GLSL. */
  pixelLocalAttachment?: readonly (readonly [attachment: number, format: PixelLocalFormat])[];
  /** On `vulkan`, declare what lies in a descriptor heap at this set and binding. Only in GLSL. */
  heapBinding?: (readonly [set: number, binding: number]);
  /** Name the combination of the image and the sampler with these ids. Only in GLSL. */
  pairName?: readonly (readonly [image: number, sampler: number, name: string])[];
  /** Give the combination of the image and the sampler with these ids a binding. Only in GLSL. */
  pairBinding?: readonly (readonly [image: number, sampler: number, binding: number])[];
  /** Declare the uniform buffer with this id as one array of vectors. */
  flatBlock?: number | readonly number[];
  /** Declare the input or the output with this id without its location. Only in GLSL. */
  hiddenLocation?: number | readonly number[];
}
