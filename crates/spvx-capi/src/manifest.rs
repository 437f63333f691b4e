//! Manifests as C structs.

use std::ffi::c_char;

use spvx::{
    CapturedOutput, Manifest, PlainUniform, ProgramManifest, Resource, RootRange, RootSignature, SlotClass,
    SpecializationConstant, StageVariable,
};

use crate::arena::Arena;
use crate::enums::{
    spvx_host_state, spvx_resource_form, spvx_resource_kind, spvx_root_parameter_kind, spvx_slot_class, spvx_stage,
};
use crate::or_none;

/// What a host needs to know about one translation.
#[repr(C)]
pub struct spvx_manifest {
    target: *const c_char,
    /// The entry point's name in the module.
    entry_point: *const c_char,
    stage: spvx_stage,
    /// The entry function's name in the source.
    function: *const c_char,
    /// The HLSL profile, such as "vs_5_0", or NULL.
    profile: *const c_char,
    /// How many control points a hull or a domain shader reads, or SPVX_NONE.
    patch_size: u32,
    compiler_flag_count: usize,
    /// What FXC or DXC needs for the source.
    compiler_flags: *const *const c_char,
    resource_count: usize,
    /// One descriptor of the module may appear several times.
    resources: *const *const spvx_resource,
    input_count: usize,
    inputs: *const *const spvx_stage_variable,
    output_count: usize,
    outputs: *const *const spvx_stage_variable,
    specialization_constant_count: usize,
    specialization_constants: *const *const spvx_adjustable_constant,
    extension_count: usize,
    /// The GLSL extensions that the source enables.
    extensions: *const *const c_char,
    host_state_count: usize,
    host_state: *const spvx_host_state,
    /// With the next four, how many slots of each class the device has to have.
    uniform_slots: u32,
    texture_slots: u32,
    sampler_slots: u32,
    storage_slots: u32,
    image_slots: u32,
    /// How many clip distances the host has to enable on OpenGL.
    clip_distances: u32,
    /// The greatest magnitude of an integer for which the source is exact, or SPVX_NONE.
    integer_limit: u32,
    stream_output_count: usize,
    /// On Direct3D, the declaration that stands for transform feedback.
    stream_output: *const *const spvx_captured_output,
    /// From "hlsl40", the least feature level, such as "11_0". Otherwise NULL.
    feature_level: *const c_char,
    optional_feature_count: usize,
    /// What a Direct3D device has to have beyond that, such as "WaveOps".
    optional_features: *const *const c_char,
    /// With the next five, the `limits` that docs/porting.md describes.
    input_locations: u32,
    output_locations: u32,
    uniform_vectors: u32,
    uniform_buffer_bytes: u64,
    workgroup_invocations: u32,
    workgroup_bytes: u32,
}

pub(crate) fn stage(arena: &Arena, from: &Manifest) -> spvx_manifest {
    spvx_manifest {
        target: arena.text(&from.target().to_string()),
        entry_point: arena.text(from.entry_point()),
        stage: from.stage().into(),
        function: arena.text(from.function()),
        profile: arena.optional(from.profile()),
        patch_size: or_none(from.patch_size()),
        compiler_flag_count: from.compiler_flags().len(),
        compiler_flags: arena.texts(from.compiler_flags()),
        resource_count: from.resources().len(),
        resources: arena.pointers(from.resources(), resource),
        input_count: from.inputs().len(),
        inputs: arena.pointers(from.inputs(), stage_variable),
        output_count: from.outputs().len(),
        outputs: arena.pointers(from.outputs(), stage_variable),
        specialization_constant_count: from.specialization_constants().len(),
        specialization_constants: arena.pointers(from.specialization_constants(), constant),
        extension_count: from.extensions().len(),
        extensions: arena.texts(from.extensions()),
        host_state_count: from.host_state().len(),
        host_state: arena.array(from.host_state(), |&state| state.into()),
        uniform_slots: from.slot_count(SlotClass::Uniform),
        texture_slots: from.slot_count(SlotClass::Texture),
        sampler_slots: from.slot_count(SlotClass::Sampler),
        storage_slots: from.slot_count(SlotClass::Storage),
        image_slots: from.slot_count(SlotClass::Image),
        clip_distances: from.clip_distances(),
        integer_limit: or_none(from.integer_limit()),
        stream_output_count: from.stream_output().len(),
        stream_output: arena.pointers(from.stream_output(), captured_output),
        feature_level: arena.optional(from.feature_level()),
        optional_feature_count: from.optional_features().len(),
        optional_features: arena.texts(from.optional_features()),
        input_locations: from.limits().input_locations(),
        output_locations: from.limits().output_locations(),
        uniform_vectors: from.limits().uniform_vectors(),
        uniform_buffer_bytes: from.limits().uniform_buffer_bytes(),
        workgroup_invocations: from.limits().workgroup_invocations(),
        workgroup_bytes: from.limits().workgroup_bytes(),
    }
}

/// One entry of Direct3D's declaration of stream output.
#[repr(C)]
pub struct spvx_captured_output {
    stream: u32,
    /// With its index, such as "TEXCOORD2".
    semantic: *const c_char,
    first_component: u32,
    components: u32,
    buffer: u32,
    /// Where it lies among the `stride` bytes of a vertex.
    offset: u32,
    stride: u32,
}

fn captured_output(arena: &Arena, from: &CapturedOutput) -> spvx_captured_output {
    spvx_captured_output {
        stream: from.stream(),
        semantic: arena.text(from.semantic()),
        first_component: from.first_component(),
        components: from.components(),
        buffer: from.buffer(),
        offset: from.offset(),
        stride: from.stride(),
    }
}

/// What a host needs to know about a program, beyond the manifests of its stages.
#[repr(C)]
pub struct spvx_program_manifest {
    resource_count: usize,
    /// Stages that declare one buffer differently have an entry each, with one slot.
    resources: *const *const spvx_resource,
    attribute_count: usize,
    /// The inputs of the vertex stage.
    attributes: *const *const spvx_stage_variable,
    host_state_count: usize,
    host_state: *const spvx_host_state,
    /// From "hlsl40", the least feature level, such as "11_0". Otherwise NULL.
    feature_level: *const c_char,
    optional_feature_count: usize,
    /// What a Direct3D device has to have beyond that, such as "WaveOps".
    optional_features: *const *const c_char,
    /// The text of the root signature, or NULL without the option "root-signature".
    root_signature: *const c_char,
    root_range_count: usize,
    /// Everything that the root signature binds, in the order of its parameters.
    root_ranges: *const *const spvx_root_range,
}

pub(crate) fn program(arena: &Arena, from: &ProgramManifest) -> spvx_program_manifest {
    let ranges = from.root_signature().map_or(&[][..], RootSignature::ranges);
    spvx_program_manifest {
        resource_count: from.resources().len(),
        resources: arena.pointers(from.resources(), resource),
        attribute_count: from.attributes().len(),
        attributes: arena.pointers(from.attributes(), stage_variable),
        host_state_count: from.host_state().len(),
        host_state: arena.array(from.host_state(), |&state| state.into()),
        feature_level: arena.optional(from.feature_level()),
        optional_feature_count: from.optional_features().len(),
        optional_features: arena.texts(from.optional_features()),
        root_signature: arena.optional(from.root_signature().map(RootSignature::text)),
        root_range_count: ranges.len(),
        root_ranges: arena.pointers(ranges, root_range),
    }
}

/// Where a root signature has the registers of one resource, or of its sampler.
#[repr(C)]
pub struct spvx_root_range {
    /// The index of the root parameter.
    parameter: u32,
    kind: spvx_root_parameter_kind,
    /// 'b', 't', 's' or 'u'.
    register_class: c_char,
    slot: u32,
    space: u32,
    /// How many descriptors come before it in its table.
    offset: u32,
    /// Its descriptors, or the 32-bit words of root constants. SPVX_NONE for an unbounded array.
    count: u32,
}

fn root_range(_: &Arena, from: &RootRange) -> spvx_root_range {
    spvx_root_range {
        parameter: from.parameter(),
        kind: from.kind().into(),
        register_class: from.register_class() as c_char,
        slot: from.slot(),
        space: from.space(),
        offset: from.offset(),
        count: or_none(from.count()),
    }
}

/// Something that the source declares and the host binds.
#[repr(C)]
pub struct spvx_resource {
    /// Its name in the source. For a block, that is the block's name.
    name: *const c_char,
    kind: spvx_resource_kind,
    /// With `binding`, its descriptor in the module. SPVX_NONE for push constants and for most of what spvx adds.
    set: u32,
    binding: u32,
    slot_class: spvx_slot_class,
    /// In HLSL 'b', 't', 's' or 'u', and otherwise 0.
    register_class: c_char,
    /// Its binding, unit or register; for an array, the first. SPVX_NONE for what is set by name.
    slot: u32,
    /// Its register space, or its set on "vulkan".
    space: u32,
    /// The length of the array, 1 if it is none, or SPVX_NONE if it is unbounded.
    count: u32,
    /// The bytes to bind to a uniform buffer or to the push constants, or 0.
    size: u64,
    /// "1d", "2d", "3d", "cube", "rectangle", "buffer" or "subpass" for an image, or NULL.
    dimension: *const c_char,
    /// Whether its sampler has to compare depth.
    is_comparison: bool,
    /// In HLSL, the size of a structured buffer's element, or SPVX_NONE.
    stride: u32,
    /// With `sampler_space`, the `s` register of a combined sampler in HLSL, or SPVX_NONE.
    sampler_slot: u32,
    sampler_space: u32,
    /// With the next two, the separate sampler that was combined with this image on OpenGL, or SPVX_NONE.
    sampler_set: u32,
    sampler_binding: u32,
    sampler_element: u32,
    uniform_count: usize,
    /// The uniforms that stand for a buffer that is not declared as a block.
    uniforms: *const *const spvx_plain_uniform,
    /// The dimension with what else the image is, such as "2d_array_uint", or NULL.
    image_type: *const c_char,
    /// What to bind in its place, if the target lacks such a resource.
    form: spvx_resource_form,
    /// The format of a storage image, or of the texture that stands for a storage buffer, such as "rgba32ui", or NULL.
    format: *const c_char,
    /// The length that spvx gave an array in place of the module's, or SPVX_NONE.
    length: u32,
    /// Where the first element of an array lies in a descriptor heap, or SPVX_NONE.
    heap_index: u32,
    /// In a heap that the module lays out in bytes, the size of each descriptor. Otherwise SPVX_NONE.
    heap_stride: u32,
    /// For addressed memory, element i starts at the address (i + 1) * address_step. Otherwise 0.
    address_step: u64,
    /// On "hlsl30", in a stage's manifest, its first `c` register. Otherwise SPVX_NONE.
    constant_register: u32,
}

fn resource(arena: &Arena, from: &Resource) -> spvx_resource {
    let (set, binding) = from.descriptor().unzip();
    let (sampler_set, sampler_binding) = from.sampler_descriptor().unzip();
    spvx_resource {
        name: arena.text(from.name()),
        kind: from.kind().into(),
        set: or_none(set),
        binding: or_none(binding),
        slot_class: from.class().into(),
        register_class: from.register_class().unwrap_or_default() as c_char,
        slot: or_none(from.slot()),
        space: from.space(),
        count: or_none(from.count()),
        size: from.size().unwrap_or(0),
        dimension: arena.optional(from.dimension()),
        is_comparison: from.is_comparison(),
        stride: or_none(from.stride()),
        sampler_slot: or_none(from.sampler_slot()),
        sampler_space: or_none(from.sampler_space()),
        sampler_set: or_none(sampler_set),
        sampler_binding: or_none(sampler_binding),
        sampler_element: or_none(from.sampler_element()),
        uniform_count: from.uniforms().len(),
        uniforms: arena.pointers(from.uniforms(), plain_uniform),
        image_type: arena.optional(from.image_type()),
        form: from.form().into(),
        format: arena.optional(from.format()),
        length: or_none(from.length()),
        heap_index: or_none(from.heap_index()),
        heap_stride: or_none(from.heap_stride()),
        address_step: from.address_step().unwrap_or(0),
        constant_register: or_none(from.constant_register()),
    }
}

/// A uniform that the host sets, by name, from the bytes of a buffer.
#[repr(C)]
pub struct spvx_plain_uniform {
    /// What glGetUniformLocation takes.
    name: *const c_char,
    /// Which buffer of an array it comes from.
    element: u32,
    /// Where it starts in the buffer.
    offset: u32,
    /// Its type without array dimensions, such as "mat4".
    type_name: *const c_char,
    /// The components of a vector or of a column, in the buffer.
    rows: u32,
    columns: u32,
    /// How many elements it has, or 1.
    count: u32,
    array_stride: u32,
    matrix_stride: u32,
    is_row_major: bool,
    /// Whether the source reads it. If not, the host need not set it.
    is_used: bool,
    /// Its path within the block by the module's own names, such as "lights[1].colour", or NULL.
    member_name: *const c_char,
    /// On "hlsl30", in a stage's manifest, its first `c` register. Otherwise SPVX_NONE.
    constant_register: u32,
}

fn plain_uniform(arena: &Arena, from: &PlainUniform) -> spvx_plain_uniform {
    spvx_plain_uniform {
        name: arena.text(from.name()),
        element: from.element(),
        offset: from.offset(),
        type_name: arena.text(from.type_name()),
        rows: from.rows(),
        columns: from.columns(),
        count: from.count(),
        array_stride: from.array_stride(),
        matrix_stride: from.matrix_stride(),
        is_row_major: from.is_row_major(),
        is_used: from.is_used(),
        member_name: arena.optional(from.member_name()),
        constant_register: or_none(from.constant_register()),
    }
}

/// An input or an output of the source.
#[repr(C)]
pub struct spvx_stage_variable {
    name: *const c_char,
    /// Its HLSL semantic with its index, such as "TEXCOORD2", or NULL.
    semantic: *const c_char,
    /// Its first location in the module.
    location: u32,
    /// Which blend source a colour output is.
    index: u32,
    /// Its type without array dimensions, such as "vec3".
    type_name: *const c_char,
    /// SPVX_NONE if it is no array. A dimension of vertices does not count.
    array_length: u32,
    is_flat: bool,
    /// "VertexIndex" or "InstanceIndex" for an attribute that the host feeds with that number, or NULL.
    builtin: *const c_char,
}

fn stage_variable(arena: &Arena, from: &StageVariable) -> spvx_stage_variable {
    spvx_stage_variable {
        name: arena.text(from.name()),
        semantic: arena.optional(from.semantic()),
        location: from.location(),
        index: from.index(),
        type_name: arena.text(from.type_name()),
        array_length: or_none(from.array_length()),
        is_flat: from.is_flat(),
        builtin: arena.optional(from.builtin()),
    }
}

/// A specialisation constant that can still be set when the source is compiled.
#[repr(C)]
pub struct spvx_adjustable_constant {
    spec_id: u32,
    /// Its name in the source.
    name: *const c_char,
    /// The macro that sets it, or NULL on "vulkan".
    macro_name: *const c_char,
}

fn constant(arena: &Arena, from: &SpecializationConstant) -> spvx_adjustable_constant {
    let (name, macro_name) = (arena.text(from.name()), arena.optional(from.macro_name()));
    spvx_adjustable_constant { spec_id: from.id(), name, macro_name }
}
