//! Declares what a host binds: blocks, plain uniforms, images and samplers.

use spirv::{Dim, ImageFormat};
use spvx_analysis::layout::Packing;
use spvx_emit::Symbol;
use spvx_ir::{Flags, Global, ImageType, Length, Name, Qualifiers, ResourceKind, Scalar, Traits, TypeDef};
use spvx_lower::interface::{BufferForm, Resource, StandIn, Supplied};
use spvx_lower::target::Policies;

use crate::features::Feature;
use crate::layout::Layout;
use crate::target::{is_available, require};
use crate::{Printer, Version, rays, spirv_intrinsics, types};

const MAX_SET: u32 = 62;
const MAX_BINDING: u32 = 65534;

pub(crate) fn name(p: &mut Printer<'_>) {
    let (module, program) = (p.module, p.program);
    let name_resource = |resource: &Resource| {
        let (own, is_single) =
            (module[resource.variable].name, module.types.is_struct(module.pointee(resource.variable)));
        match resource.form {
            None if resource.stand_in == Some(StandIn::Handles) => {
                let array = p.name_global(resource.variable);
                p.claim_text(&format!("{}_handles", p.text(array)))
            }
            None => p.name_global(resource.variable),
            Some(BufferForm::Loose)
                if is_single && (own == Name::NONE || !p.options.follows(Policies::UNIFORM_STRUCTS)) =>
            {
                let prefix = p.legal(own);
                p.flatten(resource.variable, prefix);
                p.legal(resource.block_name)
            }
            Some(BufferForm::Loose) => p.name_global(resource.variable),
            Some(_) => {
                let block = p.claim_global(resource.block_name);
                match resource.kind {
                    ResourceKind::Addressed => p.set_symbol(resource.variable, block),
                    _ if own == Name::NONE && is_single => p.flatten(resource.variable, Symbol::default()),
                    _ if is_single && !is_available(p, Feature::BlockInstances) => {
                        let prefix = p.legal(own);
                        p.flatten(resource.variable, prefix)
                    }
                    _ => drop(p.name_global(resource.variable)),
                }
                block
            }
        }
    };
    let names = program.resources.iter().map(name_resource).collect();
    p.resource_names = names;
    if !p.options.substitutes.is_empty() {
        p.substitute();
    }
}

pub(crate) fn declare(p: &mut Printer<'_>) {
    for has_block in [true, false] {
        let paragraph = p.begin_paragraph();
        for (index, resource) in p.program.declared_resources() {
            if let Some(global) = p.module.global(resource.variable).filter(|_| resource.form.is_some() == has_block) {
                p.origin = p.module[global.value].offset;
                match resource.form {
                    Some(BufferForm::Loose) if p.symbol_of(global.value).is_none() => {
                        p.loose_members(global, |_, _| {});
                        p.put("\n");
                    }
                    None if p.is_substituted(global.value) => {}
                    None if resource.supplied.is_some() && p.options.follows(Policies::DRIVER_BASES) => {
                        draw_parameter(p, resource, global)
                    }
                    _ => declare_resource(p, resource, global, p.resource_names[index]),
                }
            }
        }
        p.end_paragraph(paragraph);
    }
}

/// Declares a draw parameter as a macro for the built-in if the driver has the extension, and otherwise as a uniform.
fn draw_parameter(p: &mut Printer<'_>, resource: &Resource, global: &Global) {
    const EXTENSION: &str = "GL_ARB_shader_draw_parameters";
    let (builtin, version) = match (resource.supplied, p.dialect.version) {
        (Some(Supplied::BaseVertex), Version::Desktop(version)) => ("gl_BaseVertexARB", version),
        (Some(Supplied::BaseInstance), Version::Desktop(version)) => ("gl_BaseInstanceARB", version),
        (Some(Supplied::DrawIndex), Version::Desktop(version)) => ("gl_DrawIDARB", version),
        _ => return declare_resource(p, resource, global, Symbol::default()),
    };
    if !p.dialect.extensions.contains(&EXTENSION) {
        p.dialect.extensions.push(EXTENSION);
    }
    // Before 440, glslang claims the extension but lacks its built-ins. Only glslang defines
    // `GL_GOOGLE_include_directive`, so that macro tells it apart.
    let unless_glslang = if version < 440 { " && !defined(GL_GOOGLE_include_directive)" } else { "" };
    p.put_all(&["#if defined(", EXTENSION, ")", unless_glslang, "\n#define "]);
    p.symbol(p.symbol_of(global.value));
    p.put_all(&[" ", builtin, "\n#else\n"]);
    declare_resource(p, resource, global, Symbol::default());
    p.put("#endif\n");
}

fn place(p: &mut Printer<'_>, layout: &mut Layout, resource: &Resource, global: &Global) {
    let attributes = global.attributes;
    if resource.space > MAX_SET || resource.slot.is_some_and(|binding| binding > MAX_BINDING) {
        p.refuse(format!("glslang takes sets up to {MAX_SET} and bindings up to {MAX_BINDING}"), None);
    }
    match resource.kind {
        ResourceKind::Addressed => {
            require(p, Feature::BufferReferences);
            if !p.module.traits.contains(Traits::INT64) {
                require(p, Feature::ReferencesFromWords);
            }
            layout.word(p, "buffer_reference");
            layout.number(p, "buffer_reference_align", Some(attributes.stride));
        }
        ResourceKind::ShaderRecord => layout.word(p, &rays::in_own_extension(p, "shaderRecordEXT")),
        ResourceKind::TaskBlock => {}
        ResourceKind::PushConstants if p.dialect.is_vulkan() => layout.word(p, "push_constant"),
        _ if attributes.has(Qualifiers::HEAP) && p.dialect.is_vulkan() => {
            require(p, Feature::DescriptorHeaps);
            layout.word(p, "descriptor_heap");
        }
        ResourceKind::PlainUniform => {
            layout.number(p, "location", attributes.location.filter(|_| is_available(p, Feature::UniformLocations)))
        }
        kind => {
            if p.dialect.is_vulkan() {
                layout.number(
                    p,
                    "input_attachment_index",
                    (kind == ResourceKind::SubpassInput).then_some(attributes.index),
                );
                if resource.slot.is_none() {
                    p.refuse(
                        "Vulkan needs a binding for this resource",
                        Some("give it one with `--set-decoration`".into()),
                    );
                }
                layout.number(p, "set", Some(resource.space));
                if global.class == spirv::StorageClass::TileAttachmentQCOM {
                    require(p, Feature::TileAttachments);
                    layout.word(p, "tile_attachmentQCOM");
                }
            }
            // A further declaration of an image cannot have the same location.
            let is_one_uniform = resource.form.is_none_or(|form| form == BufferForm::Loose) && !resource.is_further;
            let is_in_block = resource.stand_in == Some(StandIn::Handles);
            if is_one_uniform && !is_in_block && !p.dialect.is_vulkan() && is_available(p, Feature::UniformLocations) {
                layout.number(p, "location", attributes.location);
            }
            if resource.slot.is_some() && is_available(p, Feature::Bindings) {
                require(p, Feature::Bindings);
                layout.number(p, "binding", resource.slot);
            }
        }
    }
}

fn declare_resource(p: &mut Printer<'_>, resource: &Resource, global: &Global, block_name: Symbol) {
    let (module, kind) = (p.module, resource.kind);
    let (ty, attributes) = (module.types.innermost(global.ty), global.attributes);
    let is_buffer = matches!(kind, ResourceKind::StorageBuffer | ResourceKind::Addressed | ResourceKind::ShaderRecord);
    let mut layout = Layout::default();
    place(p, &mut layout, resource, global);
    let has_handles = resource.stand_in == Some(StandIn::Handles);
    if has_handles {
        require(p, Feature::Bindless);
        layout.word(p, "std430");
        std::mem::take(&mut layout).close(p);
        p.put("readonly buffer ");
        p.symbol(block_name);
        p.put(" { ");
    }
    if let Some(BufferForm::Block { packing, .. }) = resource.form {
        // A target with neither kind of block is refused for the kind that the shader has.
        let lacks_storage = kind == ResourceKind::StorageBuffer && !is_available(p, Feature::StorageBuffers);
        require(p, if lacks_storage { Feature::StorageBuffers } else { Feature::UniformBlocks });
        if packing == Packing::Scalar || (packing == Packing::Std430 && kind == ResourceKind::UniformBuffer) {
            require(p, Feature::ScalarLayout);
        }
        layout.word(p, ["std140", "std430", "scalar", ""][packing as usize]);
    }
    let storage_image = module.types.image(ty).filter(|image| kind == ResourceKind::StorageImage && image.storage);
    if let Some(format) = storage_image.and_then(|image| format(p, image, attributes.qualifiers)) {
        layout.word(p, format);
    }
    layout.close(p);
    spirv_intrinsics::decorations(p, &attributes);
    if (is_buffer && kind != ResourceKind::ShaderRecord) || storage_image.is_some() || kind == ResourceKind::Tensor {
        require(p, if is_buffer { Feature::StorageBuffers } else { Feature::StorageImages });
        for (qualifier, word) in [
            (Qualifiers::COHERENT, "coherent "),
            (Qualifiers::VOLATILE, "volatile "),
            (Qualifiers::RESTRICT, "restrict "),
            (Qualifiers::NON_WRITABLE, "readonly "),
            (Qualifiers::NON_READABLE, "writeonly "),
        ] {
            let is_promise = !qualifier.intersects(Qualifiers::COHERENT | Qualifiers::VOLATILE);
            let is_spared = is_buffer && is_promise && !p.dialect.version.has_in_core(Feature::MemoryQualifiers);
            if attributes.has(qualifier) && !is_promise && kind == ResourceKind::Tensor {
                p.refuse("GLSL has no coherent or volatile tensor", None);
            } else if attributes.has(qualifier) && !is_spared {
                require(p, Feature::MemoryQualifiers);
                p.put(word);
            }
        }
    }
    p.put(match kind {
        ResourceKind::TaskBlock if p.program.entry.stage == spvx_ir::Stage::Task => "taskNV out ",
        ResourceKind::TaskBlock => "taskNV in ",
        _ if is_buffer => "buffer ",
        _ if has_handles => "",
        _ => "uniform ",
    });
    let is_relaxed = module.has(global.value, Flags::RELAXED_PRECISION);
    // ES gives most kinds of image no default precision, and the others a low one, so it is always written.
    if p.dialect.version.is_es() && module.types.traits(ty).contains(Traits::HANDLE) {
        p.put(if is_relaxed { "mediump " } else { "highp " });
    }
    p.precision(ty, is_relaxed);
    match (module.types.get(ty), resource.form) {
        (_, Some(BufferForm::Block { explicit_offsets, .. })) => block(p, global, block_name, explicit_offsets),
        _ if let Some(chosen) = p.chosen_type(global.value) => p.put(chosen),
        (TypeDef::Sampler, _) => p.put("sampler"),
        (TypeDef::SampledImage(image), _) if attributes.has(Qualifiers::EXTERNAL) => external_sampler(p, image),
        (TypeDef::SampledImage(image), _) => types::image(p, image, "sampler"),
        (TypeDef::Image(image), _) => types::image(p, image, if image.storage { "image" } else { "texture" }),
        _ => p.base_type(ty),
    }
    if !p.symbol_of(global.value).is_none() && kind != ResourceKind::Addressed {
        if resource.form.is_some_and(|form| form != BufferForm::Loose) {
            require(p, Feature::BlockInstances);
        }
        p.put(" ");
        p.symbol(p.symbol_of(global.value));
        p.dimensions(global.ty);
        if module.types.lengths(global.ty).next() == Some(Length::Runtime) && !has_handles {
            require(p, Feature::NonUniform);
        }
    }
    if let Some(initializer) = global.initializer {
        require(p, Feature::UniformInitializers);
        p.template(" = $0", &[initializer]);
    }
    p.put_if(has_handles, "; }");
    p.put(if resource.form.is_some() { ";\n\n" } else { ";\n" });
}

fn external_sampler(p: &mut Printer<'_>, image: ImageType) {
    require(p, if p.dialect.version.is_es100() { Feature::ExternalImages100 } else { Feature::ExternalImages });
    if (image.dim, image.texel, image.arrayed || image.multisampled || image.depth) != (Dim::Dim2D, Scalar::F32, false)
    {
        p.refuse("only a plain 2D image of floats can be an external sampler", None);
    }
    p.put("samplerExternalOES");
}

fn block(p: &mut Printer<'_>, global: &Global, name: Symbol, explicit_offsets: bool) {
    let types = &p.module.types;
    if explicit_offsets {
        require(p, Feature::MemberOffsets);
    }
    p.symbol(name);
    p.open_brace();
    for (index, member) in types.members(types.innermost(global.ty)).iter().enumerate() {
        p.indent();
        let mut layout = Layout::default();
        layout.number(
            p,
            "offset",
            member
                .attributes
                .offset
                .filter(|_| explicit_offsets && !types.traits(member.ty).contains(Traits::RUNTIME_ARRAY)),
        );
        if types.matrix_order(member) == Traits::ROW_MAJOR {
            layout.word(p, "row_major");
        }
        layout.close(p);
        spirv_intrinsics::decorations(p, &member.attributes);
        let name = p.block_member(global.value, index);
        p.member(member, name);
        p.put(";\n");
    }
    p.close_brace();
}

fn format(p: &mut Printer<'_>, image: ImageType, qualifiers: Qualifiers) -> Option<&'static str> {
    use ImageFormat::*;
    let (is_read, is_written) =
        (!qualifiers.contains(Qualifiers::NON_READABLE), !qualifiers.contains(Qualifiers::NON_WRITABLE));
    match image.format {
        Unknown if is_read => require(p, Feature::UnformattedReads),
        Unknown => require(p, Feature::UnformattedWrites),
        R32f | R32i | R32ui => {}
        Rgba32f | Rgba16f | Rgba8 | Rgba8Snorm | Rgba32i | Rgba16i | Rgba8i | Rgba32ui | Rgba16ui | Rgba8ui => {
            if is_read && is_written {
                require(p, Feature::ReadWriteImages);
            }
        }
        _ => require(p, Feature::ExtendedFormats),
    }
    image.format_name().filter(|_| image.dim != Dim::DimSubpassData)
}
