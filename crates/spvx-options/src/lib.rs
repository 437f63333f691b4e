//! The one table of options. Internal to `spvx`: nothing here is stable.
//!
//! Three crates expand the table, each for its own part of a row. So a name in a row is looked up in the crate that uses
//! that part.
//!
//! | Part of a row | Becomes | In |
//! |---|---|---|
//! | The comment, the signature and `set` | A method of `spvx::Options` | `spvx/src/options/mod.rs` |
//! | `field`, unless another row has it | A field that passes and printers read | `spvx-lower/src/target/options.rs` |
//! | `named` and `help` | The flag, the C name, and in camel case the JavaScript name | `spvx-foreign/src/options/mod.rs` |
//!
//! A parameter is a `bool`, a `u32`, `Text`, `Texts`, or an enumeration of `spvx/src/options/choices.rs`. A `u32` may have
//! a range, to which a value that is given by name is held. `named` has the name, what the flag `Takes`, its `Topic`, and
//! the `Targets` that it applies to. A field starts at its type's default, which has to change nothing.
//!
//! After a change, `cargo xtask bless` writes the TypeScript declarations, and `cargo xtask api` records the method.

/// Calls the macro `$expand` with every row.
#[macro_export]
#[rustfmt::skip]
macro_rules! each_option { ($expand:ident) => { $expand! {

/// Translates the entry point of this name. In the output it is called `main`.
with_entry_point(name: Text) {
    named: ("entry", One("NAME"), Topic::Entry, Targets::All),
    help: "The entry point, if the module has several",
    set: |options| options.entry_point = Some(name.into()),
}

/// Translates the entry point of this stage.
with_stage(stage: Stage) {
    named: ("stage", One("STAGE"), Topic::Entry, Targets::All),
    help: "The stage of the entry point",
    set: |options| options.stage = Some(stage),
}

/// Accepts source that has this approximation. What can be translated exactly still is.
with_allowed(approximation: Approximation) {
    named: ("allow", List("CODE,..."), Topic::Facts, Targets::All),
    help: "Accept source that has these approximations, or `all`. `spvx explain` lists their codes",
    set: |options| options.allowed.push(approximation),
}

/// Says what kind of primitive reaches the rasteriser. The size of a point and the coordinate within it matter only for
/// points, and flat varyings only for the others. For points on Direct3D, [`link`](crate::link()) adds a geometry
/// shader that makes sprites.
with_topology(topology: Topology) {
    named: ("topology", One("KIND"), Topic::Facts, Targets::All),
    help: "What reaches the rasteriser: points, lines or triangles",
    field: topology: Option<Topology>,
    set: |options| options.source.topology = Some(topology.lowered()),
}

/// Gives a tessellation stage a mode that its module leaves to the other stage. A hull shader needs the domain, the
/// spacing and the winding; a domain shader needs the domain; a GLSL evaluation shader needs all three.
with_tessellation_mode(mode: TessellationMode) {
    named: ("tessellation", List("MODE,..."), Topic::Facts, Targets::All),
    help: "Modes that the other tessellation stage has: triangles, quads or isolines; equal, fractional-even or \
        fractional-odd; cw or ccw; points",
    field: tessellation_modes: Vec<ExecutionMode>,
    set: |options| options.source.tessellation_modes.push(mode.lowered()),
}

/// How many control points a hull or a domain shader reads, from 1 to 32. For a hull shader that is the pipeline's
/// patch size, and for a domain shader what the hull shader writes, which linking finds by itself.
with_patch_size(points: u32 where 1..=32) {
    named: ("patch-size", One("N"), Topic::Facts, Targets::Hlsl),
    help: "How many control points a hull or a domain shader reads",
    field: patch_size: Option<u32>,
    set: |options| options.source.patch_size = Some(points),
}

/// How many bytes the caller's payload has, for a hit, miss, callable or mesh shader that declares none.
with_payload_size(bytes: u32 where 1..=65536) {
    named: ("payload-size", One("BYTES"), Topic::Facts, Targets::Hlsl),
    help: "How many bytes the caller's payload has, for a ray-tracing or mesh shader that declares none",
    field: payload_size: Option<u32>,
    set: |options| options.source.payload_size = Some(bytes),
}

/// What the storage images of floats hold whose format the module leaves open.
with_image_format(kind: TexelKind) {
    named: ("image-format", One("KIND"), Topic::Facts, Targets::Hlsl),
    help: "What storage images of floats with no format hold: float, unorm or snorm",
    field: image_format: Option<TexelKind>,
    set: |options| options.source.image_format = Some(kind.lowered()),
}

/// How the samplers of integer textures address them, below `hlsl67`. They are taken to have no bias and no limits on
/// the level.
with_address_mode(mode: AddressMode) {
    named: ("address-mode", One("MODE"), Topic::Facts, Targets::Hlsl),
    help: "How samplers address integer textures: repeat, mirror or clamp",
    field: address_mode: Option<AddressMode>,
    set: |options| options.source.address_mode = Some(mode.lowered()),
}

/// Gives the array of resources at this set and binding a length, if it has none or a greater one.
with_array_length(set: u32, binding: u32, length: u32 where 1..=65535) {
    named: ("array-length", Many("SET:BINDING:N"), Topic::Facts, Targets::All),
    help: "How many elements the host binds of this array of resources",
    field: array_lengths: Vec<((u32, u32), u32)>,
    set: |options| options.source.array_lengths.push(((set, binding), length)),
}

/// Gives this length to every other array of resources that has none, and to those that stand for a descriptor heap.
with_unbounded_length(length: u32 where 1..=65535) {
    named: ("unbounded-length", One("N"), Topic::Facts, Targets::All),
    help: "How many elements the host binds of any other array that has no length",
    field: unbounded_length: Option<u32>,
    set: |options| options.source.unbounded_length = Some(length),
}

/// How many buffers the host binds for [addresses](crate::ResourceKind::AddressedMemory) to lead into. By default there
/// is one, and from `hlsl51` any number.
with_addressed_buffers(count: u32 where 1..=128) {
    named: ("addressed-buffers", One("N"), Topic::Source, Targets::All),
    help: "How many buffers the host binds for addresses to lead into",
    field: addressed_buffers: Option<u32>,
    set: |options| options.source.addressed_buffers = Some(count),
}

/// The format of the storage image at this set and binding, in place of the one that the module declares or leaves open.
with_storage_format(set: u32, binding: u32, format: StorageFormat) {
    named: ("storage-format", Many("SET:BINDING:FORMAT"), Topic::Facts, Targets::All),
    help: "The format of this storage image, such as rgba16f",
    field: storage_formats: Vec<((u32, u32), ImageFormat)>,
    set: |options| options.source.storage_formats.push(((set, binding), format.lowered())),
}

/// Says that the image at this set and binding has one level, and one filter for shrinking and enlarging. Then no sample
/// needs a level or a derivative.
with_single_level(set: u32, binding: u32) {
    named: ("single-level", Many("SET:BINDING"), Topic::Facts, Targets::All),
    help: "This image has one level",
    field: single_levels: Vec<(u32, u32)>,
    set: |options| options.source.single_levels.push((set, binding)),
}

/// Emulates subgroups of this many invocations, a power of two. One works in any stage. More work through workgroup
/// memory, where all the invocations of a workgroup reach each operation together.
with_subgroup_size(size: u32 where 1..=128) {
    named: ("subgroup-size", One("N"), Topic::Source, Targets::All),
    help: "Emulate subgroups of this size: 1 in any stage, or more through workgroup memory",
    field: subgroup_size: Option<u32>,
    set: |options| options.source.subgroup_size = Some(size),
}

/// Takes the [view index](crate::ResourceKind::ViewIndex) from the host, which draws each view by itself. A target with no
/// multiview always does.
with_view_per_draw(enabled: bool) {
    named: ("view-per-draw", Switch, Topic::Source, Targets::All),
    help: "Take the view index from the host, which draws each view by itself",
    field: view_per_draw: bool,
    set: |options| options.source.view_per_draw = enabled,
}

/// Starts local and private variables at zero, if they could be read before they are assigned.
with_zeroed_variables(enabled: bool) {
    named: ("zero-variables", Switch, Topic::Source, Targets::All),
    help: "Start variables at zero, if they could be read before they are assigned",
    field: zeroed_variables: bool,
    set: |options| options.source.zeroed_variables = enabled,
}

/// Gives arrays of arrays one dimension, also where the target has them.
with_flattened_arrays(enabled: bool) {
    named: ("flatten-arrays", Switch, Topic::Source, Targets::All),
    help: "Give arrays of arrays one dimension",
    field: flattened_arrays: bool,
    set: |options| options.source.flattened_arrays = enabled,
}

/// Writes `#line` directives, if the module carries source lines.
with_line_directives(enabled: bool) {
    named: ("line-directives", Switch, Topic::Source, Targets::All),
    help: "Write #line directives, if the module carries source lines",
    field: line_directives: bool,
    set: |options| options.source.line_directives = enabled,
}

/// Adds a line after `#version` and the extensions, or at the top of HLSL. It is written as it is.
with_header_line(line: Text) {
    named: ("header-line", Many("LINE"), Topic::Source, Targets::All),
    help: "Add a line at the top, after #version and the extensions",
    field: header_lines: Vec<String>,
    set: |options| options.source.header_lines.push(line.into()),
}

/// Leaves out indentation and line breaks, and shortens every name that no host and no other stage refers to.
with_compact_output(enabled: bool) {
    named: ("compact", Switch, Topic::Source, Targets::All),
    help: "Leave out white space, and shorten the names that no host needs",
    field: compact: bool,
    set: |options| options.source.compact = enabled,
}

/// Makes a vertex shader draw this many views on OpenGL, through `GL_OVR_multiview2`. On OpenGL and Direct3D, a
/// fragment shader then reads the view's own layer of each subpass input.
with_view_count(count: u32 where 1..=0x7FFF_FFFF) {
    named: ("view-count", One("N"), Topic::Source, Targets::All),
    help: "Draw this many views with OVR_multiview, and read subpass inputs at the view's layer",
    field: view_count: Option<u32>,
    set: |options| options.source.view_count = Some(count),
}

/// Adds the fix-ups with which the target draws to `surface` what Vulkan draws, once the host has set the manifest's
/// [`HostState`](crate::HostState).
with_vulkan_coordinates(surface: Surface) {
    named: ("match-vulkan", Optional("SURFACE", "window"), Topic::Coordinates, Targets::All),
    help: "Draw what Vulkan draws: upright in a `window`, or with the same rows in a `texture`",
    set: |options| options.source.fixups |= surface.fixups(options.target),
}

/// Adds one change of coordinates. [`with_vulkan_coordinates`](Self::with_vulkan_coordinates) picks those that belong
/// together.
with_fixup(fixup: Fixup) {
    named: ("fixup", List("NAME,..."), Topic::Coordinates, Targets::All),
    help: "Change coordinates: flip-y, signed-depth, unsigned-depth, flip-fragment-y, flip-point-coord, flip-facing \
        or flip-tessellation",
    field: fixups: Fixups,
    set: |options| options.source.fixups |= fixup.lowered(),
}

/// Lets GLSL use these extensions and no others; an empty list forbids all. What needs another is emulated where that
/// is possible, and refused where not. By default `glsl410` uses none, and the other targets any that they need.
with_allowed_extensions(names: Texts) {
    named: ("extensions", Set("NAME,..."), Topic::Glsl, Targets::Glsl),
    help: "Use these extensions and no others",
    field: allowed_extensions: Option<Vec<String>>,
    set: |options| options.source.allowed_extensions = Some(names.into_iter().map(Into::into).collect()),
}

/// Says which stage reads the outputs of a vertex or tessellation evaluation shader; by default the fragment stage. It
/// matters where GLSL links stages by name: below `glsl410` and `essl310`. And only the stage before the fragment stage
/// has its position [fixed up](Self::with_fixup).
with_next_stage(stage: Stage) {
    named: ("next-stage", One("STAGE"), Topic::Glsl, Targets::All),
    help: "The stage that reads the outputs, where stages link by name: tesc, geom or frag",
    field: next_stage: Option<Stage>,
    set: |options| options.source.next_stage = Some(stage.as_reader()),
}

/// How OpenGL gets uniform buffers and push constants. See [`Resource::uniforms`](crate::Resource::uniforms).
with_uniform_blocks(form: UniformBlocks) {
    named: ("uniform-blocks", One("FORM"), Topic::Glsl, Targets::Glsl),
    help: "Declare uniform buffers as `blocks` (the default), as `loose` uniforms, or as one `flat` array of vectors",
    field: uniform_blocks: UniformBlocks,
    set: |options| options.source.uniform_blocks = form.lowered(),
}

/// How OpenGL gets the push constants, if not as it gets [uniform buffers](Self::with_uniform_blocks).
with_push_constants(form: UniformBlocks) {
    named: ("push-constants", One("FORM"), Topic::Glsl, Targets::Glsl),
    help: "Declare the push constants as `blocks`, `loose` or `flat`, whatever form uniform buffers have",
    field: push_constants: Option<UniformBlocks>,
    set: |options| options.source.push_constants = Some(form.lowered()),
}

/// How OpenGL gets the storage buffers that a shader only reads. By default they are blocks from `glsl430` and `essl310`,
/// and textures before.
with_storage_buffers(form: StorageBuffers) {
    named: ("storage-buffers", One("FORM"), Topic::Glsl, Targets::Glsl),
    help: "Declare storage buffers that are only read as `blocks`, `buffer-textures` or `2d-textures`",
    field: storage_buffers: Option<StorageBuffers>,
    set: |options| options.source.storage_buffers = Some(form.lowered()),
}

/// Declares the storage buffer at this set and binding, which the shader only reads, as a uniform block of so many bytes.
with_uniform_storage(set: u32, binding: u32, bytes: u32 where 1..=65536) {
    named: ("uniform-storage", Many("SET:BINDING:BYTES"), Topic::Glsl, Targets::Glsl),
    help: "Declare this storage buffer as a uniform block of so many bytes",
    field: uniform_storage: Vec<((u32, u32), u32)>,
    set: |options| options.source.uniform_storage.push(((set, binding), bytes)),
}

/// Keeps blocks of varyings as blocks where GLSL has them. By default each member is a variable of its own, which links
/// with any stage that has the same locations.
with_io_blocks(enabled: bool) {
    named: ("io-blocks", Switch, Topic::Glsl, Targets::Glsl),
    help: "Keep blocks of varyings, which are otherwise flattened",
    field: io_blocks: bool,
    set: |options| options.source.io_blocks = enabled,
}

/// Writes GLSL for a separable program: `gl_PerVertex` is redeclared, and varyings have locations.
with_separate_shader_objects(enabled: bool) {
    named: ("separate-shader-objects", Switch, Topic::Glsl, Targets::Glsl),
    help: "Write a stage of a separable program",
    field: separate_shader_objects: bool,
    set: |options| options.source.separate_shader_objects = enabled,
}

/// The default precision of floats in GLSL ES. A declaration that needs the other one says so.
with_default_float_precision(precision: Precision) {
    named: ("float-precision", One("PRECISION"), Topic::Glsl, Targets::Glsl),
    help: "The default precision of floats in ES: mediump or highp (the default)",
    field: float_precision: Precision,
    set: |options| options.source.float_precision = precision.lowered(),
}

/// The default precision of integers in GLSL ES.
with_default_int_precision(precision: Precision) {
    named: ("int-precision", One("PRECISION"), Topic::Glsl, Targets::Glsl),
    help: "The default precision of integers in ES: mediump or highp (the default)",
    field: int_precision: Precision,
    set: |options| options.source.int_precision = precision.lowered(),
}

/// Declares a 2D image as `samplerExternalOES`, for video frames in GLSL ES.
with_external_sampler(set: u32, binding: u32) {
    named: ("external-sampler", Many("SET:BINDING"), Topic::Glsl, Targets::Glsl),
    help: "Declare this image as samplerExternalOES",
    field: external_samplers: Vec<(u32, u32)>,
    set: |options| options.source.external_samplers.push((set, binding)),
}

/// Reads the subpass input with this attachment index from the colour output at `location`, through
/// `GL_EXT_shader_framebuffer_fetch`.
with_framebuffer_fetch(attachment: u32, location: u32) {
    named: ("framebuffer-fetch", Many("ATTACHMENT:LOCATION"), Topic::Glsl, Targets::Glsl),
    help: "Read this subpass input from that colour output",
    field: attachments: Vec<(u32, Attachment)>,
    set: |options| options.source.attachments.push((attachment, Attachment::Framebuffer { location })),
}

/// Reads the subpass input with this attachment index from a GLSL variable of 1 to 4 components, which the driver or a
/// header line declares.
with_subpass_variable(attachment: u32, name: Text, components: u32 where 1..=4) {
    named: ("subpass-variable", Many("ATTACHMENT:NAME:COMPONENTS"), Topic::Glsl, Targets::Glsl),
    help: "Read this subpass input from a variable that is declared elsewhere",
    set: |options| {
        options.source.attachments.push((attachment, Attachment::Variable { name: name.into(), components }))
    },
}

/// Reads the fragment input at `location` from pixel local storage, in GLSL ES.
with_pixel_local_input(location: u32, format: PixelLocalFormat) {
    named: ("pixel-local-input", Many("LOCATION:FORMAT"), Topic::Glsl, Targets::Glsl),
    help: "Read this fragment input from pixel local storage",
    field: pixel_local: Vec<PixelLocal>,
    set: |options| options.source.pixel_local.push(format.at(location)),
}

/// Writes the fragment output at `location` to pixel local storage, in GLSL ES.
with_pixel_local_output(location: u32, format: PixelLocalFormat) {
    named: ("pixel-local-output", Many("LOCATION:FORMAT"), Topic::Glsl, Targets::Glsl),
    help: "Write this fragment output to pixel local storage",
    set: |options| options.source.pixel_local.push(PixelLocal { is_output: true, ..format.at(location) }),
}

/// Names the entry function in HLSL. Each shader of a ray-tracing pipeline needs a name of its own.
with_export_name(name: Text) {
    named: ("export-name", One("NAME"), Topic::Hlsl, Targets::Hlsl),
    help: "Name the entry function, as a ray-tracing library exports it",
    field: export_name: Option<String>,
    set: |options| options.source.export_name = Some(name.into()),
}

/// From `hlsl50`, has [`link`](crate::link()) lay out a root signature for Direct3D 12. Each stage embeds it, and the
/// [manifest](crate::ProgramManifest::root_signature) describes it.
with_root_signature(enabled: bool) {
    named: ("root-signature", Switch, Topic::Hlsl, Targets::Hlsl),
    help: "When linking, give the stages a root signature for Direct3D 12",
    field: root_signature: bool,
    set: |options| options.source.root_signature = enabled,
}

/// From `hlsl66`, takes the array of resources at this set and binding from `ResourceDescriptorHeap` or
/// `SamplerDescriptorHeap`, where it starts at the index `first`.
with_heap_array(set: u32, binding: u32, first: u32) {
    named: ("heap-array", Many("SET:BINDING:FIRST"), Topic::Hlsl, Targets::Hlsl),
    help: "Take this array of resources from the descriptor heap, from that index on",
    field: heap_arrays: Vec<((u32, u32), u32)>,
    set: |options| options.source.heap_arrays.push(((set, binding), first)),
}

/// Declares varyings in HLSL with their own types. They take fewer registers, but then link only with a stage that
/// declares the same ones, as [`link`](crate::link()) sees to. By default each location fills a register.
with_packed_varyings(enabled: bool) {
    named: ("packed-varyings", Switch, Topic::Hlsl, Targets::Hlsl),
    help: "Declare varyings with their own types, and not as a register for each location",
    field: packed_varyings: bool,
    set: |options| options.source.packed_varyings = enabled,
}

/// Declares a storage buffer as a `StructuredBuffer` where it is one array whose layout that gives. See
/// [`Resource::stride`](crate::Resource::stride).
with_structured_buffers(enabled: bool) {
    named: ("structured-buffers", Switch, Topic::Hlsl, Targets::Hlsl),
    help: "Use structured buffers in place of byte-address ones, where the layout allows",
    field: structured_buffers: bool,
    set: |options| options.source.structured_buffers = enabled,
}

/// The view that a read-only storage buffer gets in HLSL. By default it is a shader resource view.
with_read_only_buffers(view: View) {
    named: ("read-only-buffers", One("VIEW"), Topic::Hlsl, Targets::Hlsl),
    help: "Bind read-only storage buffers as `srv` (the default) or as `uav`",
    field: read_only_buffer_uavs: bool,
    set: |options| options.source.read_only_buffer_uavs = view == View::UnorderedAccess,
}

/// The view that a storage image gets in HLSL if the shader does not write it. By default it is an unordered-access
/// view.
with_read_only_images(view: View) {
    named: ("read-only-images", One("VIEW"), Topic::Hlsl, Targets::Hlsl),
    help: "Bind storage images that are not written as `srv` or as `uav` (the default)",
    field: read_only_image_srvs: bool,
    set: |options| options.source.read_only_image_srvs = view == View::ShaderResource,
}

/// Gives the vertex attribute at `location` a semantic such as `POSITION` or `COLOR1`, in place of `TEXCOORDn`. The
/// further columns or elements of a variable get the following indices.
with_vertex_semantic(location: u32, semantic: Text) {
    named: ("vertex-semantic", Many("LOCATION:SEMANTIC"), Topic::Hlsl, Targets::Hlsl),
    help: "Give this vertex attribute that semantic",
    field: vertex_semantics: Vec<(u32, String)>,
    set: |options| options.source.vertex_semantics.push((location, semantic.into())),
}

/// Gives vertex attributes the semantics that the module carries, as `dxc -fspv-reflect` writes them.
with_module_semantics(enabled: bool) {
    named: ("module-semantics", Switch, Topic::Hlsl, Targets::Hlsl),
    help: "Give vertex attributes the semantics that the module carries",
    field: module_semantics: bool,
    set: |options| options.source.module_semantics = enabled,
}

/// Follows SPIRV-Cross in one more way.
with_cross_option(option: CrossOption) {
    named: ("cross", List("NAME,..."), Topic::Cross, Targets::All),
    help: "Follow SPIRV-Cross in these ways. With `interface`, a host gets that tool's names and slots",
    field: policies: Policies,
    set: |options| options.source.policies |= option.lowered(),
}

/// In GLSL, declares the plain uniform, image, input or output that the source calls `variable` with another type. That
/// is written as it is.
with_variable_type(variable: Text, ty: Text) {
    named: ("variable-type", Many("VARIABLE:TYPE"), Topic::Cross, Targets::Glsl),
    help: "Declare this plain uniform, image, input or output with another type",
    field: variable_types: Vec<(String, String)>,
    set: |options| options.source.variable_types.push((variable.into(), ty.into())),
}

/// In GLSL, does not declare such a variable, and writes `substitute` for it, which the driver or a header line
/// declares.
with_substitute(variable: Text, substitute: Text) {
    named: ("substitute", Many("VARIABLE:SUBSTITUTE"), Topic::Cross, Targets::Glsl),
    help: "Do not declare this variable, and write something else for it",
    field: substitutes: Vec<(String, String)>,
    set: |options| options.source.substitutes.push((variable.into(), substitute.into())),
}

/// Reads the subpass input with this attachment index from pixel local storage, in GLSL ES.
with_pixel_local_attachment(attachment: u32, format: PixelLocalFormat) {
    named: ("pixel-local-attachment", Many("ATTACHMENT:FORMAT"), Topic::Cross, Targets::Glsl),
    help: "Read this subpass input from pixel local storage",
    set: |options| format.hold_attachment(attachment, &mut options.source),
}

/// On `vulkan`, declares what lies in a descriptor heap at this set and binding.
with_heap_binding(set: u32, binding: u32) {
    named: ("heap-binding", One("SET:BINDING"), Topic::Cross, Targets::Glsl),
    help: "On `vulkan`, declare what lies in a descriptor heap at this set and binding",
    field: heap_binding: Option<(u32, u32)>,
    set: |options| options.source.heap_binding = Some((set, binding)),
}

/// On OpenGL, names the combination of the separate image and the sampler that have these result ids. A sampler of 0
/// stands for the dummy.
with_pair_name(image: u32, sampler: u32, name: Text) {
    named: ("pair-name", Many("IMAGE:SAMPLER:NAME"), Topic::Cross, Targets::Glsl),
    help: "Name the combination of the image and the sampler with these ids",
    field: pair_names: Vec<((u32, u32), String)>,
    set: |options| options.source.pair_names.push(((image, sampler), name.into())),
}

/// With [`CrossOption::Interface`], gives such a combination a binding.
with_pair_binding(image: u32, sampler: u32, binding: u32 where 0..=65534) {
    named: ("pair-binding", Many("IMAGE:SAMPLER:BINDING"), Topic::Cross, Targets::Glsl),
    help: "Give the combination of the image and the sampler with these ids a binding",
    field: pair_bindings: Vec<((u32, u32), u32)>,
    set: |options| options.source.pair_bindings.push(((image, sampler), binding)),
}

/// With [`CrossOption::Interface`], declares the uniform buffer or the push constants with this result id as one array
/// of vectors.
with_flat_block(variable: u32) {
    named: ("flat-block", Many("VARIABLE"), Topic::Cross, Targets::All),
    help: "Declare the uniform buffer with this id as one array of vectors",
    field: flat_blocks: Vec<u32>,
    set: |options| options.source.flat_blocks.push(variable),
}

/// On OpenGL, declares the input or the output with this result id without its location, for a host that goes by names.
with_hidden_location(variable: u32) {
    named: ("hidden-location", Many("VARIABLE"), Topic::Cross, Targets::Glsl),
    help: "Declare the input or the output with this id without its location",
    field: hidden_locations: Vec<u32>,
    set: |options| options.source.hidden_locations.push(variable),
}

} }; }
