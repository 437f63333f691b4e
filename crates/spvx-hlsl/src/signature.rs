//! The structs and the parameters through which a stage's inputs and outputs pass, with their semantics.
//!
//! Direct3D links stages by register order too, so each struct has the position, then the varyings by location, then
//! the other system values. SPIRV-Cross has the position after the varyings.

use smallvec::SmallVec;
use spirv::{BuiltIn, StorageClass};
use spvx_emit::Symbol;
use spvx_ir::{Global, Qualifiers, Sorting, Stage, Type};
use spvx_lower::interface::lacking_builtin;
use spvx_lower::target::Policies;

use crate::features::{Feature, has, require};
use crate::{Printer, limits, payloads, semantics, system_values};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Group {
    Input,
    /// A system value that is a parameter of its own, as in the stages that read several vertices.
    Parameter,
    Patch,
    /// The outputs of the geometry stream with this number. Every other stage has only stream 0.
    Output(u8),
    Primitive,
    Indices,
}

impl Group {
    /// The names of its struct and of its variable.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Input | Self::Parameter => ("StageInput", "stage_input"),
            Self::Patch => ("StagePatch", "stage_patch"),
            Self::Output(0) => ("StageOutput", "stage_output"),
            Self::Output(1) => ("StageOutput1", "stage_output1"),
            Self::Output(2) => ("StageOutput2", "stage_output2"),
            Self::Output(_) => ("StageOutput3", "stage_output3"),
            Self::Primitive => ("StagePrimitive", "stage_primitive"),
            Self::Indices => ("", "stage_indices"),
        }
    }

    fn of(stage: Stage, port: &Global) -> Self {
        let attributes = port.attributes;
        let reads_vertices =
            matches!(stage, Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Geometry);
        match (port.class, attributes.builtin) {
            _ if attributes.has(Qualifiers::PATCH) && reads_vertices => Self::Patch,
            (StorageClass::Input, _) if reads_vertices && !attributes.has(Qualifiers::ARRAYED) => Self::Parameter,
            (StorageClass::Input, _) => Self::Input,
            (_, Some(BuiltIn::PrimitiveLineIndicesEXT | BuiltIn::PrimitiveTriangleIndicesEXT)) => Self::Indices,
            _ if attributes.has(Qualifiers::PER_PRIMITIVE) && stage == Stage::Mesh => Self::Primitive,
            _ => Self::Output(if stage == Stage::Geometry { attributes.stream } else { 0 }),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Element {
    pub port: Global,
    pub group: Group,
    member: Symbol,
}

impl Element {
    /// Its type in the struct, which has no dimension of vertices. Only an array of open length stays an array there.
    pub fn ty(&self, p: &Printer<'_>) -> Type {
        let (types, Global { ty, attributes, class, .. }) = (&p.module.types, self.port);
        let is_one_vertex = (p.program.entry.stage, class) == (Stage::TessellationControl, StorageClass::Output);
        let has_vertices = attributes.has(Qualifiers::ARRAYED) && types.is_array(ty) && !is_one_vertex;
        if has_vertices { types.part(ty, 0).unwrap_or(ty) } else { ty }
    }
}

/// The key that orders the ports of a struct. Values that the rasteriser makes come after those that the previous stage
/// writes.
fn rank(port: &Global, is_position_last: bool) -> (u32, u32, u32) {
    use BuiltIn::*;
    let attributes = port.attributes;
    let kind = match attributes.builtin.filter(|_| attributes.location.is_none()) {
        Some(Position | FragCoord) if is_position_last => 2,
        Some(Position | FragCoord | TessLevelOuter | TessLevelInner) => 0,
        None => 1,
        Some(ClipDistance | CullDistance | Layer | ViewportIndex) => 3,
        Some(PrimitiveShadingRateKHR | ShadingRateKHR) => 4,
        Some(_) => 5,
    };
    (kind, attributes.location.or(attributes.builtin.map(|builtin| builtin as u32)).unwrap_or(0), attributes.index)
}

pub(crate) fn name(p: &mut Printer<'_>) {
    let (module, stage) = (p.module, p.program.entry.stage);
    let mut ranked = SmallVec::<[_; 16]>::new();
    for port in p.program.ports.iter().filter_map(|&port| module.global(port)) {
        p.origin = module[port.value].offset;
        if !matches!(port.class, StorageClass::Input | StorageClass::Output) {
            payloads::name(p, port);
            continue;
        }
        // An attribute that stands for a built-in has a location.
        if let Some(builtin) = port.attributes.builtin.filter(|_| port.attributes.location.is_none()) {
            let system = system_values::describe(p, builtin).filter(|system| system.is_call() || !stage.traces_rays());
            let Some(system) = system else { return p.refuse(lacking_builtin(p.module, builtin), None) };
            system.feature.inspect(|&feature| require(p, feature));
            crate::device::note_builtin(p, builtin);
            if system.is_call() {
                let symbol = p.verbatim(system.text, Symbol::default());
                p.set_symbol(port.value, symbol);
                continue;
            }
        }
        ranked.push((Group::of(stage, port), rank(port, p.options.follows(Policies::POSITION_LAST)), port));
    }
    ranked.order_by(|&(group, rank, _)| (group, rank));
    let mut elements: Vec<_> =
        ranked.iter().map(|&(group, _, &port)| Element { port, group, member: Symbol::default() }).collect();
    for group in elements.chunk_by_mut(|a, b| a.group == b.group) {
        name_group(p, group);
    }
    p.dialect.signature = elements;
}

fn name_group(p: &mut Printer<'_>, elements: &mut [Element]) {
    let (module, group) = (p.module, elements[0].group);
    let wish = |p: &mut Printer<'_>, element: &Element| match element.port.attributes.builtin {
        Some(builtin) => system_values::describe(p, builtin)
            .map_or("", |system| system.text.strip_prefix("SV_").unwrap_or(system.text))
            .into(),
        None => spvx_emit::port_wish(module, &element.port),
    };
    p.begin_members();
    for element in &mut *elements {
        let wish = wish(p, element);
        element.member = if group == Group::Parameter { p.claim_text(&wish) } else { p.claim_member(&wish) };
    }
    let variable = group.names().1;
    for element in &*elements {
        let (Global { value, ty, .. }, member) = (element.port, element.member);
        let symbol = match group {
            Group::Parameter => member,
            Group::Indices => p.verbatim(variable, Symbol::default()),
            _ if element.ty(p) != ty => {
                p.name_by_member(value, variable, member);
                continue;
            }
            _ => p.qualified(variable, member),
        };
        p.set_symbol(value, symbol);
    }
}

pub(crate) fn has_group(p: &Printer<'_>, group: Group) -> bool {
    p.dialect.signature.iter().any(|element| element.group == group)
}

pub(crate) fn declare(p: &mut Printer<'_>) {
    let signature = SmallVec::<[Element; 16]>::from_slice(&p.dialect.signature);
    for elements in signature.chunk_by(|a, b| a.group == b.group) {
        let group = elements[0].group;
        if matches!(group, Group::Parameter | Group::Indices) {
            continue;
        }
        limits::check_registers(p, elements);
        p.put("struct ");
        p.put(group.names().0);
        p.open_brace();
        let mut declared = SmallVec::<[Symbol; 16]>::new();
        for element in elements {
            p.indent();
            let semantic = declare_element(p, element);
            p.put(";\n");
            semantics::check_unique(p, semantic, &mut declared);
            if element.port.attributes.location.is_some() && !element.port.attributes.has(Qualifiers::PADDING) {
                p.publish_as(&element.port, element.member, semantic, is_flat(&element.port));
            }
        }
        p.close_brace();
        p.put(";\n\n");
    }
}

/// Writes an element's qualifiers, type, name and semantic, and gives the semantic.
pub(crate) fn declare_element(p: &mut Printer<'_>, element: &Element) -> Symbol {
    let port = &element.port;
    p.origin = p.module[port.value].offset;
    qualifiers(p, port);
    p.declarator(element.ty(p), element.member);
    p.put(" : ");
    let semantic = semantics::of(p, port);
    p.symbol(semantic);
    semantic
}

pub(crate) fn is_flat(port: &Global) -> bool {
    port.attributes.has(Qualifiers::FLAT | Qualifiers::PER_VERTEX | Qualifiers::EXPLICIT_INTERPOLATION)
        || port.ty.is_int()
}

fn qualifiers(p: &mut Printer<'_>, port: &Global) {
    let (entry, attributes, is_input) = (&p.program.entry, port.attributes, port.class == StorageClass::Input);
    let is_interpolated = match entry.stage {
        Stage::Fragment => is_input,
        stage => !is_input && stage != Stage::TessellationControl,
    };
    let runs_per_sample = |other: &Element| {
        other.port.attributes.builtin == Some(BuiltIn::SampleId) || other.port.attributes.has(Qualifiers::SAMPLE)
    };
    p.put_if(attributes.has(Qualifiers::INVARIANT) && !is_input, "precise ");
    match attributes.builtin {
        Some(BuiltIn::FragCoord) if p.dialect.signature.iter().any(runs_per_sample) => p.put("noperspective sample "),
        Some(BuiltIn::FragCoord) if semantics::bounded_depth(p).is_some() => p.put("noperspective centroid "),
        Some(builtin @ (BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR)) => {
            p.put_if(builtin == BuiltIn::BaryCoordNoPerspKHR, "noperspective ");
            p.put_if(attributes.has(Qualifiers::CENTROID), "centroid ");
            p.put_if(attributes.has(Qualifiers::SAMPLE), "sample ");
        }
        Some(BuiltIn::SampleMask) if is_input => require(p, Feature::CoverageInput),
        None if !is_interpolated => {}
        None if is_flat(port) || attributes.has(Qualifiers::PER_PRIMITIVE) => {
            p.put_if(has(p, Feature::Interpolation), "nointerpolation ")
        }
        None => {
            for (qualifier, word, feature) in [
                (Qualifiers::NO_PERSPECTIVE, "noperspective ", Some(Feature::Interpolation)),
                (Qualifiers::CENTROID, "centroid ", None),
                (Qualifiers::SAMPLE, "sample ", Some(Feature::Multisampling)),
            ] {
                if attributes.has(qualifier) {
                    feature.inspect(|&feature| require(p, feature));
                    p.put(word);
                }
            }
        }
        _ => {}
    }
}

/// Starts a parameter with `words`, after a comma unless it is the first.
pub(crate) fn parameter(p: &mut Printer<'_>, words: &[&str]) {
    p.put(if p.ends_with("(") { "" } else { ", " });
    p.put_all(words);
}
