//! Declares what a shader shares with its host and its neighbours: modes, resources, inputs and outputs.

use spirv::{BuiltIn, Dim, ExecutionMode, ImageFormat, StorageClass};
use spvx_analysis::layout::Packing;
use spvx_emit::Symbol;
use spvx_ir::{Global, ImageType, Length, Name, Op, Qualifiers, ResourceKind, Stage, Traits, TypeDef};
use spvx_lower::{BufferForm, Resource};

use crate::features::{Feature, is_available, require};
use crate::{Printer, Version, builtins, types};

const MAX_SET: u32 = 62;
const MAX_BINDING: u32 = 65534;

pub(crate) fn name(p: &mut Printer<'_>) -> Vec<Symbol> {
    let (module, program) = (p.module, p.program);
    for global in program.ports.iter().filter_map(|&port| module.global(port)) {
        match global.attributes.builtin {
            Some(builtin) => name_builtin(p, global, builtin),
            None => drop(p.name_global(global.value)),
        }
    }
    for (&size, axis) in program.entry.workgroup_size.iter().flatten().zip(["x", "y", "z"]) {
        // One id cannot be given to both the layout and a constant.
        if p.dialect.is_vulkan() && module.op(size) == Op::SpecConstant {
            let lane = format!("gl_WorkGroupSize.{axis}");
            p.build_in(size, &if module.ty(size).is_signed() { format!("int({lane})") } else { lane });
        }
    }
    let name_resource = |resource: &Resource| {
        if resource.form.is_none() {
            return p.name_global(resource.variable);
        }
        let block = p.claim_global(resource.block_name);
        let is_anonymous =
            module[resource.variable].name == Name::NONE && module.types.is_struct(module.pointee(resource.variable));
        if is_anonymous {
            p.flatten(resource.variable, Symbol::default())
        } else {
            p.name_global(resource.variable);
        }
        block
    };
    let names: Vec<_> = program.resources.iter().map(name_resource).collect();
    p.dialect.block_names.clone_from(&names);
    names
}

fn name_builtin(p: &mut Printer<'_>, global: &Global, builtin: BuiltIn) {
    p.origin = p.module[global.value].offset;
    let description = builtins::describe(builtin, global.class == StorageClass::Output);
    let is_opengl_only = matches!(builtin, BuiltIn::VertexId | BuiltIn::InstanceId);
    let name = match (description, p.dialect.version) {
        (Some(description), version) if !(is_opengl_only && version == Version::Vulkan) => {
            description.feature.inspect(|&feature| require(p, feature));
            match version {
                Version::Vulkan => description.name,
                Version::Desktop(number) | Version::Es(number) => {
                    builtins::opengl_name(builtin, number).unwrap_or(description.name)
                }
            }
        }
        _ => {
            p.refuse(format!("the target has no built-in like {builtin:?}"), None);
            "gl_Unknown"
        }
    };
    let symbol = p.verbatim(name, Symbol::default());
    p.set_symbol(global.value, symbol);
}

pub(crate) fn declare(p: &mut Printer<'_>) {
    let (module, program) = (p.module, p.program);
    let paragraph = p.begin_paragraph();
    if !p.dialect.is_vulkan() {
        workgroup_size(p);
    }
    modes(p);
    p.end_paragraph(paragraph);
    for has_block in [true, false] {
        let paragraph = p.begin_paragraph();
        for (index, resource) in
            program.resources.iter().enumerate().filter(|(_, resource)| resource.form.is_some() == has_block)
        {
            declare_resource(p, resource, p.dialect.block_names[index]);
        }
        p.end_paragraph(paragraph);
    }
    for class in [StorageClass::Input, StorageClass::Output] {
        let mut ports: smallvec::SmallVec<[&Global; 16]> = program
            .ports
            .iter()
            .filter_map(|&port| module.global(port))
            .filter(|global| global.class == class)
            .collect();
        ports.sort_by_key(|global| (global.attributes.location, global.attributes.component));
        for global in ports {
            p.origin = module[global.value].offset;
            match global.attributes.builtin {
                Some(builtin) => redeclare_builtin(p, global, builtin),
                None => declare_port(p, global),
            }
        }
    }
}

pub(crate) fn workgroup_size(p: &mut Printer<'_>) {
    let module = p.module;
    let Some(sizes) = p.program.entry.workgroup_size.filter(|_| p.program.entry.stage == Stage::Compute) else {
        return;
    };
    p.put(if p.dialect.is_vulkan() { "\nlayout(" } else { "layout(" });
    p.list(sizes.into_iter().zip(["local_size_x", "local_size_y", "local_size_z"]), |p, (size, axis)| {
        let size = module.resolve(size);
        p.origin = module[size].offset;
        p.put(axis);
        p.put(" = ");
        match (module.op(size), p.dialect.version) {
            (Op::SpecConstant, Version::Desktop(_) | Version::Es(_)) => {
                p.keep_constant(size);
                p.macro_name(size);
            }
            (Op::SpecConstant, Version::Vulkan) => {
                p.number(module.default_bits(size).unwrap_or(1).max(1));
                p.put(", ");
                p.put(axis);
                p.put("_id = ");
                p.number(module.literals(size)[2]);
            }
            _ if let Some(count) = module.bits(size) => p.number(count),
            (_, Version::Desktop(_)) => p.template("$0", &[size]),
            _ => p.refuse(
                "the target cannot compute a workgroup size from specialisation constants",
                Some("needs glsl450 or later".into()),
            ),
        }
    });
    p.put(") in;\n");
}

fn modes(p: &mut Printer<'_>) {
    use ExecutionMode::*;
    for mode in &p.program.entry.modes {
        p.origin = mode.offset;
        let (feature, declaration) = match mode.mode {
            EarlyFragmentTests => (None, "early_fragment_tests) in"),
            PostDepthCoverage => (Some(Feature::PostDepthCoverage), "post_depth_coverage) in"),
            PixelInterlockOrderedEXT => (Some(Feature::Interlock), "pixel_interlock_ordered) in"),
            PixelInterlockUnorderedEXT => (Some(Feature::Interlock), "pixel_interlock_unordered) in"),
            SampleInterlockOrderedEXT => (Some(Feature::Interlock), "sample_interlock_ordered) in"),
            SampleInterlockUnorderedEXT => (Some(Feature::Interlock), "sample_interlock_unordered) in"),
            DerivativeGroupQuadsKHR => (Some(Feature::ComputeDerivatives), "derivative_group_quadsNV) in"),
            DerivativeGroupLinearKHR => (Some(Feature::ComputeDerivatives), "derivative_group_linearNV) in"),
            // Only promises, which a target without them does not need.
            DepthGreater | DepthLess | DepthUnchanged if !is_available(p, Feature::ConservativeDepth) => continue,
            DepthGreater => (None, "depth_greater) out float gl_FragDepth"),
            DepthLess => (None, "depth_less) out float gl_FragDepth"),
            DepthUnchanged => (None, "depth_unchanged) out float gl_FragDepth"),
            _ => {
                p.check_mode(mode.mode);
                continue;
            }
        };
        feature.inspect(|&feature| require(p, feature));
        p.put("layout(");
        p.put(declaration);
        p.put(";\n");
    }
}

/// Writes `layout(...) ` around the items that are added, if any are.
struct Layout {
    is_open: bool,
}

impl Layout {
    fn word(&mut self, p: &mut Printer<'_>, word: &str) {
        p.put(if std::mem::replace(&mut self.is_open, true) { ", " } else { "layout(" });
        p.put(word);
    }

    fn number(&mut self, p: &mut Printer<'_>, name: &str, number: Option<u32>) {
        if let Some(number) = number {
            self.word(p, name);
            p.put(" = ");
            p.number(number);
        }
    }

    fn close(self, p: &mut Printer<'_>) {
        p.put(if self.is_open { ") " } else { "" });
    }
}

fn declare_resource(p: &mut Printer<'_>, resource: &Resource, block_name: Symbol) {
    let module = p.module;
    let Some(global) = module.global(resource.variable) else { return };
    let (ty, attributes) = (module.types.innermost(global.ty), global.attributes);
    p.origin = module[global.value].offset;
    if resource.space > MAX_SET || resource.slot.is_some_and(|binding| binding > MAX_BINDING) {
        p.refuse(format!("glslang takes sets up to {MAX_SET} and bindings up to {MAX_BINDING}"), None);
    }
    let mut layout = Layout { is_open: false };
    if p.dialect.is_vulkan() && resource.kind == ResourceKind::PushConstants {
        layout.word(p, "push_constant");
    } else if p.dialect.is_vulkan() {
        layout.number(
            p,
            "input_attachment_index",
            (resource.kind == ResourceKind::SubpassInput).then_some(attributes.index),
        );
        layout.number(p, "set", Some(resource.space));
    }
    layout.number(p, "binding", resource.slot);
    layout.number(p, "location", attributes.location.filter(|_| resource.kind == ResourceKind::PlainUniform));
    if let Some(BufferForm::Block { packing, .. }) = resource.form {
        if packing == Packing::Scalar || (packing == Packing::Std430 && resource.kind == ResourceKind::UniformBuffer) {
            require(p, Feature::ScalarLayout);
        }
        layout.word(p, ["std140", "std430", "scalar", ""][packing as usize]);
    }
    let storage_image = module.types.image(ty).filter(|_| resource.kind == ResourceKind::StorageImage);
    if let Some(format) = storage_image.and_then(|image| format(p, image, attributes.qualifiers)) {
        layout.word(p, format);
    }
    layout.close(p);
    if matches!(resource.kind, ResourceKind::StorageBuffer | ResourceKind::StorageImage) {
        for (qualifier, word) in [
            (Qualifiers::COHERENT, "coherent "),
            (Qualifiers::VOLATILE, "volatile "),
            (Qualifiers::RESTRICT, "restrict "),
            (Qualifiers::NON_WRITABLE, "readonly "),
            (Qualifiers::NON_READABLE, "writeonly "),
        ] {
            p.put(if attributes.has(qualifier) { word } else { "" });
        }
    }
    p.put(if resource.kind == ResourceKind::StorageBuffer { "buffer " } else { "uniform " });
    p.put(if p.dialect.is_es() && module.types.traits(ty).contains(Traits::HANDLE) { "highp " } else { "" });
    match (module.types.get(ty), resource.form) {
        (_, Some(BufferForm::Block { explicit_offsets, .. })) => block(p, global, block_name, explicit_offsets),
        (TypeDef::Sampler, _) => p.put("sampler"),
        (TypeDef::SampledImage(image), _) => types::image(p, image, "sampler"),
        (TypeDef::Image(image), _) => types::image(p, image, if image.storage { "image" } else { "texture" }),
        _ => p.base_type(ty),
    }
    if !p.symbol_of(global.value).is_none() {
        p.put(" ");
        p.symbol(p.symbol_of(global.value));
        p.dimensions(global.ty);
    }
    if module.types.lengths(global.ty).next() == Some(Length::Runtime) {
        require(p, Feature::NonUniform);
    }
    if let Some(initializer) = global.initializer {
        if p.dialect.is_es() {
            p.refuse("the target lacks initialisers on uniforms", Some("needs glsl450 or later".into()));
        }
        p.template(" = $0", &[initializer]);
    }
    p.put(if resource.form.is_some() { ";\n\n" } else { ";\n" });
}

fn block(p: &mut Printer<'_>, global: &Global, name: Symbol, explicit_offsets: bool) {
    let types = &p.module.types;
    p.symbol(name);
    p.open_brace();
    for (index, member) in types.members(types.innermost(global.ty)).iter().enumerate() {
        p.indent();
        let mut layout = Layout { is_open: false };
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
        let name = p.block_member(global.value, index);
        p.declarator(member.ty, name);
        p.put(";\n");
    }
    p.close_brace();
}

fn format(p: &mut Printer<'_>, image: ImageType, qualifiers: Qualifiers) -> Option<&'static str> {
    use ImageFormat::*;
    /// In the order of SPIR-V's enumeration.
    const NAMES: &str = "rgba32f rgba16f r32f rgba8 rgba8_snorm rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 \
        rg8 r16 r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i \
        r8i rgba32ui rgba16ui rgba8ui r32ui rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui r64ui r64i";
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
    NAMES.split(' ').nth((image.format as usize).checked_sub(1)?).filter(|_| image.dim != Dim::DimSubpassData)
}

fn redeclare_builtin(p: &mut Printer<'_>, global: &Global, builtin: BuiltIn) {
    let name = p.symbol_of(global.value);
    if matches!(builtin, BuiltIn::ClipDistance | BuiltIn::CullDistance) {
        p.put(if global.class == StorageClass::Input { "in " } else { "out " });
        p.declarator(global.ty, name);
        p.put(";\n");
    }
    if global.class == StorageClass::Output && global.attributes.has(Qualifiers::INVARIANT) {
        p.put("invariant ");
        p.symbol(name);
        p.put(";\n");
    }
}

fn declare_port(p: &mut Printer<'_>, global: &Global) {
    let (attributes, is_input) = (global.attributes, global.class == StorageClass::Input);
    if attributes.has(Qualifiers::CAPTURED) {
        p.refuse("spvx cannot translate transform feedback yet", None);
    }
    let mut layout = Layout { is_open: false };
    layout.number(p, "location", attributes.location);
    layout.number(p, "component", Some(attributes.component).filter(|&component| component != 0));
    if attributes.index != 0 {
        require(p, Feature::DualSource);
        layout.number(p, "index", Some(attributes.index));
    }
    layout.close(p);
    let is_varying = is_input == (p.program.entry.stage == Stage::Fragment);
    p.put(if attributes.has(Qualifiers::INVARIANT) && !is_input { "invariant " } else { "" });
    if is_varying {
        let scalar = p.module.types.innermost(global.ty).scalar();
        let cannot_interpolate = (scalar.is_int() || scalar.bits() == 64) && (is_input || p.dialect.is_es());
        let qualifiers = match attributes.qualifiers {
            all if all.contains(Qualifiers::PER_VERTEX) => Qualifiers::PER_VERTEX,
            all if cannot_interpolate || all.contains(Qualifiers::FLAT) => all & Qualifiers::SAMPLE | Qualifiers::FLAT,
            all => all,
        };
        for (qualifier, word, feature) in [
            (Qualifiers::FLAT, "flat ", None),
            (Qualifiers::NO_PERSPECTIVE, "noperspective ", Some(Feature::NoPerspective)),
            (Qualifiers::CENTROID, "centroid ", None),
            (Qualifiers::SAMPLE, "sample ", Some(Feature::SampleInterpolation)),
            (Qualifiers::PER_VERTEX, "pervertexEXT ", Some(Feature::Barycentric)),
        ] {
            if qualifiers.contains(qualifier) {
                feature.inspect(|&feature| require(p, feature));
                p.put(word);
            }
        }
    }
    p.put(if is_input { "in " } else { "out " });
    p.declarator(global.ty, p.symbol_of(global.value));
    p.put(";\n");
}
