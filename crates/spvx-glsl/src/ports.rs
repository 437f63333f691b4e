//! Names and declares stage inputs and outputs.

use smallvec::SmallVec;
use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_emit::{INDEX_ATTRIBUTES, Symbol};
use spvx_ir::{Attributes, Global, Qualifiers, Sorting, Stage, Type};
use spvx_lower::interface::distances_per_vertex;
use spvx_lower::target::Policies;

use crate::features::Feature;
use crate::layout::Layout;
use crate::target::{is_available, require};
use crate::{Printer, builtins, spirv_intrinsics};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Attribute,
    Varying,
    Colour,
}

fn kind(p: &Printer<'_>, global: &Global) -> Kind {
    match (p.program.entry.stage, global.class) {
        (Stage::Vertex, StorageClass::Input) => Kind::Attribute,
        (Stage::Fragment, StorageClass::Output) => Kind::Colour,
        _ => Kind::Varying,
    }
}

fn ports<'m>(p: &Printer<'m>) -> impl Iterator<Item = &'m Global> + use<'m> {
    let module = p.module;
    p.program.ports.iter().filter_map(move |&port| module.global(port))
}

/// The name of a varying on a target where stages link by name. It is made from the location and the stage that reads
/// it, so that both sides arrive at the same name.
fn linking_name(p: &Printer<'_>, global: &Global) -> Option<String> {
    if kind(p, global) != Kind::Varying
        || is_available(p, Feature::VaryingLocations)
        || p.options.neighbours.is_some()
        || p.options.follows(Policies::MODULE_NAMES)
    {
        return None;
    }
    let reader = match (p.program.entry.stage, global.class) {
        // A passthrough input is an output too.
        _ if global.attributes.has(Qualifiers::PASSTHROUGH) => Stage::Fragment,
        (stage, StorageClass::Input) => stage,
        (Stage::TessellationControl, _) => Stage::TessellationEvaluation,
        (Stage::Geometry, _) => Stage::Fragment,
        _ => p.options.next_stage.unwrap_or(Stage::Fragment),
    };
    let prefix = match reader {
        Stage::TessellationControl => "tesc_",
        Stage::TessellationEvaluation => "tese_",
        Stage::Geometry => "geom_",
        _ => "",
    };
    Some(format!("{prefix}varying_{}", first_location(p, global)))
}

fn first_location(p: &Printer<'_>, global: &Global) -> u32 {
    let members = p.module.types.members(p.module.types.innermost(global.ty));
    global.attributes.location.or_else(|| members.first()?.attributes.location).unwrap_or(0)
}

pub(crate) fn name(p: &mut Printer<'_>) {
    let (module, is_legacy) = (p.module, !is_available(p, Feature::InAndOut));
    // An external input has a fixed name, so it is claimed before any other port can take that name.
    for global in ports(p).filter(|global| global.attributes.has(Qualifiers::EXTERNAL)) {
        p.claim_global(module[global.value].name);
        let symbol = p.verbatim(module.text(module[global.value].name), Symbol::default());
        p.set_symbol(global.value, symbol);
    }
    for global in ports(p).filter(|global| !global.attributes.has(Qualifiers::EXTERNAL)) {
        let Attributes { builtin, location, .. } = global.attributes;
        let is_fetch = global.class == StorageClass::Input && global.attributes.has(Qualifiers::FETCHED);
        let element = |p: &mut Printer<'_>, array: &str| {
            p.verbatim(&format!("{array}[{}]", location.unwrap_or(0)), Symbol::default())
        };
        let symbol = match builtin {
            Some(BuiltIn::VertexIndex) if location.is_some() => p.claim_text(INDEX_ATTRIBUTES[0]),
            Some(BuiltIn::InstanceIndex) if location.is_some() => p.claim_text(INDEX_ATTRIBUTES[1]),
            Some(builtin) if builtins::is_verbatim(p, global) => p.claim_text(&format!("{builtin:?}")),
            Some(builtin) => {
                builtins::name(p, global, builtin);
                continue;
            }
            None if is_fetch && is_legacy => element(p, "gl_LastFragData"),
            // A fetch reads the output at its location, which comes earlier among the ports and so has a name.
            None if is_fetch => {
                let output =
                    ports(p).find(|other| other.class == StorageClass::Output && other.attributes.location == location);
                output.map(|output| p.symbol_of(output.value)).unwrap_or_default()
            }
            None if is_legacy && kind(p, global) == Kind::Colour => {
                element(p, if global.attributes.index == 0 { "gl_FragData" } else { "gl_SecondaryFragDataEXT" })
            }
            None if let Some(name) = linking_name(p, global).filter(|_| !is_block(p, global)) => p.claim_text(&name),
            None => p.claim_text(&spvx_emit::port_wish(module, global)),
        };
        p.set_symbol(global.value, symbol);
    }
}

fn is_block(p: &Printer<'_>, global: &Global) -> bool {
    p.options.io_blocks
        && p.module.types.lengths(global.ty).count() == usize::from(global.attributes.has(Qualifiers::ARRAYED))
        && p.module
            .types
            .struct_def(p.module.types.innermost(global.ty))
            .is_some_and(|def| def.qualifiers.contains(Qualifiers::BLOCK))
}

pub(crate) fn declare(p: &mut Printer<'_>) {
    for class in [StorageClass::Input, StorageClass::Output] {
        let mut own = SmallVec::<[&Global; 16]>::new();
        ports(p).filter(|global| global.class == class).for_each(|global| own.push(global));
        own.order_by(|global| (global.attributes.location, global.attributes.component));
        own.retain(|global| {
            let is_verbatim = builtins::is_verbatim(p, global);
            if is_verbatim {
                p.origin = p.module[global.value].offset;
                declare_port(p, global);
            }
            !is_verbatim
        });
        if p.program.entry.stage != Stage::Fragment && needs_vertex_block(p, &own) {
            let members: Vec<_> = own.iter().copied().filter(|global| builtins::is_per_vertex(global)).collect();
            own.retain(|global| !builtins::is_per_vertex(global));
            vertex_block(p, members);
        }
        if !p.options.pixel_local.is_empty() && p.program.entry.stage == Stage::Fragment {
            pixel_local_block(p, class, &mut own);
        }
        for global in own {
            p.origin = p.module[global.value].offset;
            let attributes = global.attributes;
            if attributes.has(Qualifiers::FETCHED) {
                require(p, if is_noncoherent(p) { Feature::NoncoherentFetch } else { Feature::FramebufferFetch });
            }
            match attributes.builtin.filter(|_| attributes.location.is_none() || kind(p, global) != Kind::Attribute) {
                Some(builtin) => redeclare_builtin(p, global, builtin),
                None if class == StorageClass::Input && attributes.has(Qualifiers::FETCHED | Qualifiers::EXTERNAL) => {}
                None if p.is_substituted(global.value) => {}
                None => declare_port(p, global),
            }
        }
    }
}

fn is_noncoherent(p: &Printer<'_>) -> bool {
    p.options.follows(Policies::NONCOHERENT_FETCH)
}

fn direction(global: &Global) -> &'static str {
    if global.class == StorageClass::Input { "in " } else { "out " }
}

fn needs_vertex_block(p: &Printer<'_>, ports: &[&Global]) -> bool {
    let needs_it = |global: &&Global| {
        let attributes = global.attributes;
        let needs_length = matches!(attributes.builtin, Some(BuiltIn::ClipDistance | BuiltIn::CullDistance))
            && (p.dialect.is_vulkan() || distances_per_vertex(&p.module.types, global).is_none());
        let has_more_to_say = attributes.has(Qualifiers::INVARIANT | Qualifiers::BLOCK) || needs_length;
        (attributes.has(Qualifiers::ARRAYED) && has_more_to_say)
            || attributes.has(Qualifiers::PASSTHROUGH)
            || (is_captured(p, &attributes) && attributes.offset.is_some())
            || attributes.stream != 0
            || (p.options.separate_shader_objects && p.dialect.version.has_in_core(Feature::IoBlocks))
    };
    ports.iter().filter(|global| builtins::is_per_vertex(global)).any(needs_it)
}

fn vertex_block(p: &mut Printer<'_>, mut members: Vec<&Global>) {
    members.order_by(|member| member.attributes.builtin);
    let first = *members.iter().find(|member| member.attributes.offset.is_some()).unwrap_or(&members[0]);
    let ((block, array), is_arrayed) =
        (builtins::block_of(&p.program.entry, first), first.attributes.has(Qualifiers::ARRAYED));
    require(p, Feature::VertexBlock);
    let mut layout = Layout::default();
    routing(p, &mut layout, &Attributes { offset: None, ..first.attributes });
    layout.close(p);
    p.put(direction(first));
    p.put(block);
    p.open_brace();

    for member in members {
        p.indent();
        let mut layout = Layout::default();
        layout.number(p, "xfb_offset", member.attributes.offset.filter(|_| is_captured(p, &member.attributes)));
        layout.close(p);
        p.put(if member.class == StorageClass::Output && member.attributes.has(Qualifiers::INVARIANT) {
            "invariant "
        } else {
            ""
        });
        let ty = if is_arrayed { p.module.types.part(member.ty, 0).unwrap_or(member.ty) } else { member.ty };
        let name = member.attributes.builtin.and_then(builtins::describe).map_or("", |description| description.name);
        let name = p.verbatim(name, Symbol::default());
        p.precision(ty, false);
        p.declarator(ty, name);
        p.put(";\n");
    }
    p.close_brace();
    p.put(&if is_arrayed { format!(" {array}[];\n") } else { ";\n".into() });
}

fn pixel_local_block(p: &mut Printer<'_>, class: StorageClass, ports: &mut SmallVec<[&Global; 16]>) {
    let mut stored: Vec<_> =
        p.options.pixel_local.iter().filter(|stored| stored.is_output == (class == StorageClass::Output)).collect();
    if stored.is_empty() {
        return;
    }
    require(p, Feature::PixelLocalStorage);
    if !p.options.follows(Policies::LISTED_PIXEL_LOCAL_ORDER) {
        stored.order_by(|stored| stored.location);
    }
    let name = p.claim_text(if class == StorageClass::Input { "PixelLocalInputs" } else { "PixelLocalOutputs" });
    p.put(if class == StorageClass::Input { "__pixel_local_inEXT " } else { "__pixel_local_outEXT " });
    p.symbol(name);
    p.open_brace();
    for stored in stored {
        let found =
            ports.iter().position(|port| port.attributes.location == Some(stored.location) && port.ty == stored.ty);
        let Some(port) = found.map(|position| ports.remove(position)) else {
            let message =
                format!("location {} has no variable of the type that `{}` holds", stored.location, stored.format);
            return p.refuse(message, None);
        };
        p.put(&format!("    layout({}) ", stored.format));
        p.declarator_of(port.value, port.ty);
        p.put(";\n");
    }
    p.close_brace();
    p.put(";\n");
}

fn redeclare_builtin(p: &mut Printer<'_>, global: &Global, builtin: BuiltIn) {
    let (name, attributes) = (p.symbol_of(global.value), global.attributes);
    if matches!(builtin, BuiltIn::ClipDistance | BuiltIn::CullDistance) && !attributes.has(Qualifiers::ARRAYED) {
        p.put(direction(global));
        p.precision(global.ty, false);
        p.declarator(global.ty, name);
        p.put(";\n");
    }
    if global.class == StorageClass::Output
        && attributes.has(Qualifiers::INVARIANT)
        && !attributes.has(Qualifiers::ARRAYED)
    {
        require(p, Feature::Invariant);
        p.put("invariant ");
        p.symbol(name);
        p.put(";\n");
    }
    if attributes.offset.is_some() && is_captured(p, &attributes) {
        p.refuse("GLSL can capture only the built-ins of `gl_PerVertex`", None);
    }
}

fn is_captured(p: &Printer<'_>, attributes: &Attributes) -> bool {
    attributes.capture_buffer.is_some() && p.program.entry.has_mode(ExecutionMode::Xfb)
}

/// Adds the qualifiers that say where else an output goes: transform feedback, a stream, or pass-through.
fn routing(p: &mut Printer<'_>, layout: &mut Layout, attributes: &Attributes) {
    if is_captured(p, attributes) {
        require(p, Feature::TransformFeedback);
        layout.number(p, "xfb_buffer", attributes.capture_buffer.map(u32::from));
        layout.number(p, "xfb_stride", Some(attributes.capture_stride.into()).filter(|&stride| stride != 0));
        layout.number(p, "xfb_offset", attributes.offset);
    }
    if attributes.stream != 0 {
        require(p, Feature::Streams);
        layout.number(p, "stream", Some(attributes.stream.into()));
    }
    if attributes.has(Qualifiers::PASSTHROUGH) {
        require(p, Feature::Passthrough);
        layout.word(p, "passthrough");
    }
}

fn declare_port(p: &mut Printer<'_>, global: &Global) {
    let (module, attributes, kind) = (p.module, global.attributes, kind(p, global));
    let (element, is_legacy) = (module.types.innermost(global.ty), !is_available(p, Feature::InAndOut));
    if attributes.index != 0 {
        require(p, Feature::DualSource);
    }
    if kind == Kind::Colour && is_legacy {
        if attributes.location != Some(0) {
            require(p, Feature::DrawBuffers);
        }
        return p.publish(global, false);
    }
    match (kind, element.bits()) {
        (Kind::Attribute, 64) => require(p, Feature::Attributes64),
        _ if attributes.component != 0 => require(p, Feature::Components),
        _ => {}
    }
    if module.types.lengths(global.ty).count() > 1 {
        require(p, Feature::NestedInterfaceArrays);
    }
    let mut layout = Layout::default();
    let locations = if kind == Kind::Varying { Feature::VaryingLocations } else { Feature::AttributeLocations };
    let is_hidden = p.options.hidden_locations.iter().any(|&id| module.result_id(global.value) == Some(id));
    if is_available(p, locations) && (!is_hidden || p.dialect.is_vulkan()) {
        require(p, locations);
        if attributes.location.is_some() && is_block(p, global) {
            require(p, Feature::MemberLocations);
        }
        layout.number(p, "location", attributes.location);
        layout.number(p, "component", Some(attributes.component).filter(|&component| component != 0));
        layout.number(p, "index", Some(attributes.index).filter(|&index| index != 0));
    }
    if attributes.has(Qualifiers::FETCHED) && is_noncoherent(p) {
        layout.word(p, "noncoherent");
    }
    routing(p, &mut layout, &attributes);
    layout.close(p);
    spirv_intrinsics::decorations(p, &attributes);
    let is_flat = kind == Kind::Varying && qualifiers(p, global, attributes.qualifiers, element);
    p.put(match kind {
        // GLSL allows no `in` in a stage that has workgroups.
        _ if attributes.builtin.is_some()
            && global.class == StorageClass::Input
            && p.program.entry.stage.has_workgroups() =>
        {
            "spirv_storage_class(1) "
        }
        Kind::Attribute if is_legacy => "attribute ",
        Kind::Varying if is_legacy => "varying ",
        _ if attributes.has(Qualifiers::FETCHED) => "inout ",
        _ => direction(global),
    });
    if is_block(p, global) {
        block(p, global);
    } else {
        p.precision(global.ty, module.has(global.value, spvx_ir::Flags::RELAXED_PRECISION));
        match p.chosen_type(global.value) {
            Some(chosen) => p.put(chosen),
            None => p.base_type(global.ty),
        }
    }
    p.put(" ");
    p.symbol(p.symbol_of(global.value));
    // The dimension of vertices is left empty, since the stage's layout gives its length.
    let is_sized_by_stage = attributes.has(Qualifiers::ARRAYED) && p.program.entry.stage != Stage::Fragment;
    p.put_if(is_sized_by_stage, "[]");
    p.dimensions(if is_sized_by_stage { module.types.part(global.ty, 0).unwrap_or(element) } else { global.ty });
    p.put(";\n");
    if attributes.builtin.is_none() || attributes.location.is_some() {
        p.publish(global, is_flat);
    }
}

fn block(p: &mut Printer<'_>, global: &Global) {
    let ty = p.module.types.innermost(global.ty);
    require(p, Feature::IoBlocks);
    let module = p.module;
    let name_of = |port: &Global| {
        module.types.struct_def(module.types.innermost(port.ty)).map(|def| def.name).unwrap_or_default()
    };
    let is_namesake = |other: &Global| {
        other.class != global.class && is_block(p, other) && module.text(name_of(other)) == module.text(name_of(global))
    };
    // Stages link by a block's name, and an input block and an output block may have the same one.
    let repeats_input =
        p.options.follows(Policies::MODULE_NAMES) && global.class == StorageClass::Output && ports(p).any(is_namesake);
    let name = match linking_name(p, global) {
        Some(name) => p.claim_text(&name),
        None if repeats_input => p.verbatim(module.text(name_of(global)), Symbol::default()),
        None => p.claim_global(name_of(global)),
    };
    p.symbol(name);
    p.open_brace();
    for (index, member) in p.module.types.members(ty).iter().enumerate() {
        p.indent();
        let mut layout = Layout::default();
        if member.attributes.location.is_some() && is_available(p, Feature::VaryingLocations) {
            require(p, Feature::MemberLocations);
            layout.number(p, "location", member.attributes.location);
        }
        layout.number(p, "xfb_offset", member.attributes.offset.filter(|_| is_captured(p, &global.attributes)));
        layout.close(p);
        spirv_intrinsics::decorations(p, &member.attributes);
        let inherited = global.attributes.qualifiers - Qualifiers::PER_PRIMITIVE;
        // What belongs to a patch is not interpolated, so it takes no such qualifier.
        let own = member.attributes.qualifiers | inherited;
        if !own.contains(Qualifiers::PATCH) {
            qualifiers(p, global, own, p.module.types.innermost(member.ty));
        }
        let name = p.block_member(global.value, index);
        p.member(member, name);
        p.put(";\n");
    }
    p.close_brace();
}

/// Writes the qualifiers of a varying, and says whether it is flat. A block leaves its interpolation to its members.
fn qualifiers(p: &mut Printer<'_>, global: &Global, all: Qualifiers, element: Type) -> bool {
    if all.is_empty() && element.is_of(spvx_ir::Scalar::F32) {
        return false;
    }
    let (is_input, is_fragment) = (global.class == StorageClass::Input, p.program.entry.stage == Stage::Fragment);
    // An integer or a double is `flat` in a fragment shader, and in every stage where both sides have to agree.
    let has_to_agree = is_fragment || p.dialect.version.is_es() || !p.dialect.version.has_in_core(Feature::Components);
    let cannot_interpolate = (element.is_int() || element.bits() == 64) && has_to_agree;
    let whole = all & (Qualifiers::PATCH | Qualifiers::PER_PRIMITIVE | Qualifiers::PER_VERTEX | Qualifiers::PER_VIEW);
    let mut own = match all {
        _ if all.intersects(Qualifiers::PATCH | Qualifiers::PER_VERTEX)
            || (!element.is_numeric() && is_block(p, global)) =>
        {
            whole
        }
        _ if all.contains(Qualifiers::EXPLICIT_INTERPOLATION) => Qualifiers::EXPLICIT_INTERPOLATION,
        _ if cannot_interpolate || all.contains(Qualifiers::FLAT) => {
            whole | all & Qualifiers::SAMPLE | Qualifiers::FLAT
        }
        _ => all,
    };
    // Old versions want `invariant` on both sides of a varying, which only `link` can ensure.
    let is_one_sided = is_available(p, Feature::InvariantVaryings);
    let may_be_invariant =
        element.is_numeric() && if is_one_sided { !is_input } else { p.options.neighbours.is_some() };
    own.set(Qualifiers::INVARIANT, all.contains(Qualifiers::INVARIANT) && may_be_invariant);
    // A target without `flat` interpolates, which lowering has recorded as the approximation `flat-interpolated`.
    own.set(Qualifiers::FLAT, own.contains(Qualifiers::FLAT) && is_available(p, Feature::Flat));
    let mesh = if own.contains(Qualifiers::PER_PRIMITIVE) { p.dialect.mesh_feature(p.module) } else { Feature::Mesh };
    for (qualifier, word, feature) in [
        (Qualifiers::INVARIANT, "invariant ", Feature::Invariant),
        (Qualifiers::FLAT, "flat ", Feature::Flat),
        (Qualifiers::NO_PERSPECTIVE, "noperspective ", Feature::NoPerspective),
        (Qualifiers::EXPLICIT_INTERPOLATION, "__explicitInterpAMD ", Feature::ExplicitVertices),
        (Qualifiers::PER_VERTEX, "pervertexEXT ", Feature::Barycentric),
        (Qualifiers::PER_PRIMITIVE, if mesh == Feature::Mesh { "perprimitiveEXT " } else { "perprimitiveNV " }, mesh),
        (Qualifiers::PER_VIEW, "perviewNV ", Feature::MeshNv),
        (Qualifiers::CENTROID, "centroid ", Feature::Centroid),
        (Qualifiers::SAMPLE, "sample ", Feature::SampleInterpolation),
        (Qualifiers::PATCH, "patch ", Feature::Tessellation),
    ] {
        if own.contains(qualifier) {
            require(p, feature);
            p.put(word);
        }
    }
    own.contains(Qualifiers::FLAT)
}
