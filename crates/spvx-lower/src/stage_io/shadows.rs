//! Copies shadowed stage variables from and to ports, each of which is one scalar or vector at one location.

use smallvec::SmallVec;
use spirv::{BuiltIn, StorageClass};
use spvx_analysis::layout::{captured_size, location_count};
use spvx_ir::{
    Attributes, Error, Flags, FunctionDef, Global, Length, Name, Op, Path, Qualifiers, Result, Scalar, Stage, Traits,
    Type, TypeDef, Value,
};

use super::{blocks, builtins, interpolation};
use crate::builder::{Builder, Step};
use crate::{Abilities, Api, neighbours};

/// More than any API has, so that a huge array is refused before it is spelled out.
const MAX_LOCATIONS: u32 = 256;

const INTERPOLATION: Qualifiers =
    Qualifiers::FLAT.union(Qualifiers::NO_PERSPECTIVE).union(Qualifiers::CENTROID).union(Qualifiers::SAMPLE);

/// A scalar or vector in a shadow, and where it lies in the interface.
pub(super) struct Leaf {
    pub shadow: Value,
    pub path: SmallVec<[u32; 4]>,
    pub ty: Type,
    pub attributes: Attributes,
}

impl Leaf {
    fn shares_port_with(&self, other: &Leaf) -> bool {
        let key = |leaf: &Leaf| (leaf.attributes.builtin, leaf.attributes.location, leaf.attributes.index);
        key(self) == key(other)
    }
}

pub(super) fn run(b: &mut Builder<'_>) -> Result<()> {
    let globals = || b.ports.iter().filter_map(|&port| b.global(port));
    // GLSL wants everything in a location to have one type and one interpolation.
    let clashes = |a: &Global, other: &Global| {
        let kind =
            |global: &Global| (b.types.innermost(global.ty).scalar(), global.attributes.qualifiers & INTERPOLATION);
        (a.class, a.attributes.location) == (other.class, other.attributes.location) && kind(a) != kind(other)
    };
    let is_packed = globals()
        .filter(|global| global.attributes.component != 0)
        .any(|global| !b.can(Abilities::PACKED_INTERFACE) || globals().any(|other| clashes(global, other)));
    let shadows: SmallVec<[Global; 16]> =
        globals().filter(|global| needs_shadow(b, global, is_packed)).copied().collect();
    if shadows.is_empty() && b.profile.api != Api::Direct3D {
        return Ok(());
    }
    b.ports.retain(|&port| !shadows.iter().any(|shadow| shadow.value == port));
    if b.profile.api != Api::Direct3D && b.entry.stage == Stage::Geometry {
        copy_before_emits(b, &shadows)?;
    }
    let interpolates = b.ops.contains_any(&interpolation::OPERATIONS);
    let copies_at_end =
        b.entry.stage != Stage::Geometry && shadows.iter().any(|global| global.class == StorageClass::Output);
    if b.profile.api == Api::Direct3D || interpolates || copies_at_end {
        let name = match b.entry.stage {
            Stage::Vertex => "vertex_main",
            Stage::Fragment => "fragment_main",
            Stage::Compute => "compute_main",
            _ => "stage_main",
        };
        b.wrap_entry(name, |b, inner| {
            let inputs = copy(b, &shadows, StorageClass::Input)?;
            if interpolates {
                interpolation::inline_entry(b, inner, &inputs)?;
            } else {
                b.call(inner, &[]);
            }
            copy(b, &shadows, StorageClass::Output).map(drop)
        })?;
    } else {
        b.prologue(|b| copy(b, &shadows, StorageClass::Input).map(drop))?;
    }
    for Global { value, attributes, .. } in shadows {
        if let Some(builtin) =
            attributes.builtin.filter(|_| b[value].name == Name::NONE || b.profile.api != Api::Direct3D)
        {
            b[value].name = b.add_name(&format!("{builtin:?}"));
        }
        b.declaration(value).attributes = Attributes::default();
        b.variables.push(value);
    }
    Ok(())
}

fn copy_before_emits(b: &mut Builder<'_>, shadows: &[Global]) -> Result<()> {
    let body = b.aside(|b| copy(b, shadows, StorageClass::Output).map(drop))?;
    if body.is_empty() {
        return Ok(());
    }
    let def = FunctionDef { body, ..FunctionDef::new(b.add_name("write_outputs"), Type::VOID, b.origin) };
    let function = b.add_function(def);
    b.rewrite_all(|b, inst| {
        if matches!(b.op(inst), Op::EmitVertex | Op::EmitStreamVertex) {
            b.call(function, &[]);
        }
        Ok(Step::Keep)
    })
}

fn needs_shadow(b: &Builder<'_>, global: &Global, is_packed: bool) -> bool {
    let (types, ty) = (&b.types, global.ty);
    if b.profile.api == Api::Direct3D {
        return true;
    }
    // Invocations share these, so no private copy can stand for them.
    if matches!((b.entry.stage, global.class), (Stage::TessellationControl | Stage::Mesh, StorageClass::Output))
        || blocks::is_kept(b, global)
    {
        return false;
    }
    if let Some(builtin) = global.attributes.builtin {
        let differs = (b.profile.builtin_type)(builtin).is_some_and(|native| native != types.innermost(ty));
        return global.attributes.location.is_none() && (differs || (builtin == BuiltIn::SampleMask && ty.is_scalar()));
    }
    let is_attribute = (b.entry.stage, global.class) == (Stage::Vertex, StorageClass::Input);
    let is_target = (b.entry.stage, global.class) == (Stage::Fragment, StorageClass::Output);
    let (element, dimensions) = (types.innermost(ty), types.lengths(ty).count());
    // What a control shader has to keep whole, an evaluation shader has to as well.
    let follows_control = (b.entry.stage, global.class) == (Stage::TessellationEvaluation, StorageClass::Input);
    let is_too_deep = match (is_attribute, is_target) {
        (true, _) | (_, true) => {
            dimensions > usize::from(is_target && b.can(Abilities::TRUE_INTEGERS) || b.can(Abilities::NESTED_INTERFACE))
        }
        _ => dimensions > 1 && !b.can(Abilities::NESTED_INTERFACE) && !follows_control,
    };
    is_packed
        || neighbours::disagrees(b, global)
        || is_too_deep
        || types.traits(ty).intersects(b.profile.widened)
        || (types.is_struct(element) && !follows_control)
        || (is_target && element.is_matrix())
        || (types.traits(ty).contains(Traits::NON_SQUARE_MATRIX) && !b.can(Abilities::NON_SQUARE_MATRICES))
        || (!b.can(Abilities::TRUE_INTEGERS) && (element.is_int() || (is_target && element.lanes() != 4)))
}

/// Gives each leaf with its port.
fn copy(b: &mut Builder<'_>, shadows: &[Global], class: StorageClass) -> Result<Vec<(Leaf, Value)>> {
    let mut leaves = Vec::with_capacity(shadows.len());
    for global in shadows.iter().filter(|global| global.class == class) {
        b.origin = b[global.value].offset;
        if location_count(b, global.ty) > MAX_LOCATIONS
            || b.types.traits(global.ty).intersects(Traits::SPECIALIZED | Traits::RUNTIME_ARRAY)
        {
            return Err(b.unsupported("the stage variable is too large for the target, or has no fixed size"));
        }
        let ty = if global.attributes.has(Qualifiers::ARRAYED) {
            b.types.part(global.ty, 0).unwrap_or(global.ty)
        } else {
            global.ty
        };
        let whole = Leaf { shadow: global.value, path: SmallVec::new(), ty, attributes: global.attributes };
        match global.attributes.builtin {
            None if global.attributes.location.is_none() => {
                return Err(Error::invalid(b.origin, "the stage variable has no location"));
            }
            None => find_leaves(b, whole, &mut leaves)?,
            Some(builtin) => copy_builtin(b, global, builtin, whole, &mut leaves)?,
        }
    }
    let mut ports: SmallVec<[Value; 16]> = SmallVec::new();
    for (position, leaf) in leaves.iter().enumerate() {
        b.origin = b[leaf.shadow].offset;
        let first = leaves.iter().position(|other| other.shares_port_with(leaf)).filter(|&first| first < position);
        let port = match first {
            Some(first) => ports[first],
            None => port_for(b, leaf, &leaves, class)?,
        };
        ports.push(port);
        if leaf.attributes.has(Qualifiers::ARRAYED) {
            let vertices = b.count_of(b.pointee(port))?;
            b.repeat(vertices, |b, vertex| {
                let (shadow, port) = (b.chain(leaf.shadow, &[vertex]), b.chain(port, &[vertex]));
                copy_leaf(b, leaf, shadow, port, class)
            })?;
        } else {
            copy_leaf(b, leaf, leaf.shadow, port, class)?;
        }
    }
    Ok(if b.ops.contains_any(&interpolation::OPERATIONS) {
        leaves.into_iter().zip(ports).collect()
    } else {
        Vec::new()
    })
}

fn find_leaves(b: &Builder<'_>, leaf: Leaf, leaves: &mut Vec<Leaf>) -> Result<()> {
    if leaf.ty.columns() == 1 && !leaf.ty.is_bool() {
        leaves.push(leaf);
        return Ok(());
    }
    let count = b
        .types
        .part_count(leaf.ty)
        .ok_or_else(|| Error::invalid(b.origin, "a stage variable must be made of numbers"))?;
    let mut attributes = leaf.attributes;
    for index in 0..count {
        let ty = b.types.part(leaf.ty, index).unwrap_or(Type::VOID);
        let own =
            b.types.members(leaf.ty).get(index as usize).map(|member| member.attributes.qualifiers).unwrap_or_default();
        let path = leaf.path.iter().copied().chain([index]).collect();
        find_leaves(
            b,
            Leaf {
                shadow: leaf.shadow,
                path,
                ty,
                attributes: Attributes { qualifiers: attributes.qualifiers | own, ..attributes },
            },
            leaves,
        )?;
        attributes.location = attributes.location.map(|location| location.saturating_add(location_count(b, ty)));
        attributes.offset = attributes.offset.map(|offset| offset.saturating_add(captured_size(b, ty)));
    }
    Ok(())
}

fn copy_builtin(
    b: &mut Builder<'_>,
    global: &Global,
    builtin: BuiltIn,
    whole: Leaf,
    leaves: &mut Vec<Leaf>,
) -> Result<()> {
    let is_direct3d = b.profile.api == Api::Direct3D;
    let element = b.types.innermost(global.ty);
    match (builtin, b.types.part_count(global.ty).filter(|_| b.types.is_array(global.ty))) {
        (BuiltIn::PointSize, _) if is_direct3d => {
            b.warn("point-size", "Direct3D draws each point as one pixel, so `PointSize` has no effect")
        }
        // Direct3D packs the distances into vectors, and has only the first word of a sample mask.
        (BuiltIn::ClipDistance | BuiltIn::CullDistance | BuiltIn::SampleMask, Some(count)) if element.is_scalar() => {
            for index in 0..if builtin == BuiltIn::SampleMask { 1 } else { count } {
                let attributes = Attributes { index: index / 4, component: index % 4, ..whole.attributes };
                leaves.push(Leaf { shadow: global.value, path: [index][..].into(), ty: element, attributes });
            }
        }
        _ if global.ty.columns() != 1 => {
            return Err(b.unsupported(format!("the target has no built-in like {builtin:?}")));
        }
        _ if global.class == StorageClass::Output || builtin == BuiltIn::SampleMask => leaves.push(whole),
        _ => {
            let value = builtins::read(b, global.value)?;
            b.store(global.value, value);
        }
    }
    Ok(())
}

fn port_for(b: &mut Builder<'_>, leaf: &Leaf, leaves: &[Leaf], class: StorageClass) -> Result<Value> {
    let sharing = leaves.iter().filter(|other| other.shares_port_with(leaf));
    let used =
        sharing.clone().map(|other| other.attributes.component.saturating_add(other.ty.lanes())).max().unwrap_or(1);
    let is_packed = sharing.clone().any(|other| other.attributes.component != 0);
    if used > 4 || (leaf.ty.bits() == 64 && (is_packed || b.profile.api == Api::Direct3D)) {
        return Err(b.unsupported("spvx cannot pass this stage variable on this target yet"));
    }
    // The location has the type of its first component, and is flat if any part of it has to be.
    let first = sharing.clone().min_by_key(|other| other.attributes.component).unwrap_or(leaf);
    let mut attributes = Attributes { component: 0, ..first.attributes };
    if sharing.clone().any(|other| other.ty.is_int() != first.ty.is_int() || other.attributes.has(Qualifiers::FLAT)) {
        attributes.qualifiers |= Qualifiers::FLAT;
    }
    let agreed = neighbours::agreed_type(b, class, attributes.location);
    let mut scalar = agreed.unwrap_or(first.ty).scalar();
    if b.types.traits(first.ty).intersects(b.profile.widened) {
        scalar = if scalar.is_float() { Scalar::F32 } else { Scalar::int(32, scalar.is_signed()) };
    }
    let is_target =
        (b.entry.stage, class) == (Stage::Fragment, StorageClass::Output) && leaf.attributes.builtin.is_none();
    let fills_colour = is_target && !b.can(Abilities::TRUE_INTEGERS);
    if scalar.is_int() && !b.can(Abilities::TRUE_INTEGERS) {
        if is_target {
            return Err(b.unsupported("the target has no integer outputs").with_help("needs glsl130 or essl300"));
        }
        attributes.qualifiers.set(Qualifiers::FLAT, b.entry.stage == Stage::Fragment);
        scalar = Scalar::F32;
    }
    if is_packed && attributes.capture_buffer.is_some() {
        return Err(b.unsupported("the target cannot capture outputs that share a location"));
    }
    // A neighbouring stage may use other components of the location, and GLSL wants the same type on both sides.
    let is_shared = is_packed && leaf.attributes.builtin.is_none();
    // FXC indexes the input registers themselves, and then fails on the lanes that they lack (X8000).
    let is_indexed = !b.can(Abilities::LENIENT)
        && (b.entry.stage, class) == (Stage::Vertex, StorageClass::Input)
        && leaf.attributes.builtin.is_none()
        && leaves.iter().any(|other| b.types.is_array(b.pointee(other.shadow)));
    let lanes = if is_shared || is_indexed || fills_colour { 4 } else { used };
    let mut ty = Type::vector(scalar, agreed.map_or(lanes, |agreed| agreed.lanes().max(used)));
    if let Some(builtin) = leaf.attributes.builtin {
        ty = (b.profile.builtin_type)(builtin).unwrap_or(ty);
        if builtin == BuiltIn::SampleMask && b.profile.api != Api::Direct3D {
            ty = b.types.array(ty, Length::Fixed(1));
        }
    }
    if let TypeDef::Array { length, .. } = b.types.get(b.pointee(leaf.shadow))
        && attributes.has(Qualifiers::ARRAYED)
    {
        ty = b.types.array(ty, length);
    }
    let is_relaxed = !is_packed && b.has(leaf.shadow, Flags::RELAXED_PRECISION);
    let port = b.new_port(b[leaf.shadow].name, class, ty, attributes);
    b[port].flags.set(Flags::RELAXED_PRECISION, is_relaxed);
    Ok(port)
}

fn copy_leaf(b: &mut Builder<'_>, leaf: &Leaf, shadow: Value, mut port: Value, class: StorageClass) -> Result<()> {
    let path: Path = leaf.path.iter().map(|&index| b.int(index)).collect();
    let shadow = b.chain(shadow, &path);
    if b.types.is_array(b.pointee(port)) {
        let first_word = b.int(0);
        port = b.chain(port, &[first_word]);
    }
    let (ty, first) = (b.pointee(port), leaf.attributes.component);
    let lanes: SmallVec<[u32; 4]> = (first..first + leaf.ty.lanes()).collect();
    if first + leaf.ty.lanes() > ty.lanes() {
        return Err(Error::invalid(b.origin, "the built-in has the wrong type"));
    }
    if class == StorageClass::Input {
        let mut value = b.load(port);
        if ty.lanes() != leaf.ty.lanes() {
            let parts: Path = lanes.iter().map(|&lane| b.extract(value, lane)).collect();
            value = b.vector(&parts);
        }
        let value = builtins::conform(b, value, leaf.ty)?;
        b.store(shadow, value);
        return Ok(());
    }
    let value = b.load(shadow);
    let value = builtins::conform(b, value, ty.with_lanes(leaf.ty.lanes()))?;
    if ty.lanes() == leaf.ty.lanes() {
        b.store(port, value);
    } else {
        b.statement(Op::StoreLanes, &[port, value], &lanes);
    }
    Ok(())
}
