//! Takes a shadow apart into the scalars and vectors that ports carry.

use smallvec::SmallVec;
use spirv::{BuiltIn, StorageClass};
use spvx_analysis::layout::{captured_size, location_count};
use spvx_ir::{
    Attributes, Error, Global, Length, Op, OrFault, Qualifiers, Result, Stage, Traits, Type, TypeDef, Value,
};

use super::tessellation;
use crate::interface::lacking_builtin;
use crate::rewrite::Cursor;
use crate::target::{Capabilities, INTERPOLATIONS, Policies};

/// More locations than any API has. The limit refuses a huge array before it is taken apart.
pub(super) const MAX_LOCATIONS: u32 = 256;

/// A scalar or vector in a shadow, and where it lies in the interface.
#[derive(Clone)]
pub struct Leaf {
    pub shadow: Value,
    /// The port that carries the leaf. Until the ports are declared, this is the shadow.
    pub port: Value,
    /// The indices that lead from the shadow to the leaf, without the index of a vertex.
    pub path: SmallVec<[u32; 4]>,
    pub ty: Type,
    /// If the path leads to an array of `ty` whose length is a specialisation constant, this is that length. The port is
    /// then an array too.
    pub count: Option<Value>,
    pub attributes: Attributes,
}

impl Leaf {
    #[inline]
    pub fn shares_port_with(&self, other: &Leaf) -> bool {
        let key = |Leaf { attributes, .. }: &Leaf| (attributes.location, attributes.builtin, attributes.index);
        key(self) == key(other)
    }

    /// The type that the leaf is passed as. A 64-bit number is passed as its two words in Direct3D, and
    /// where the target lacks its type.
    #[inline]
    pub fn passed(&self, c: &Cursor<'_>) -> Type {
        let is_lacking = || self.ty.is_int() && c.target.profile.widened.contains(Traits::INT64);
        if self.ty.bits() == 64 && (c.follows(Policies::PORTS_IN_SIGNATURE) || is_lacking()) {
            Type::UINT.with_lanes(2)
        } else {
            self.ty
        }
    }

    fn part(&self, index: u32, ty: Type, attributes: Attributes) -> Self {
        Self {
            shadow: self.shadow,
            port: self.port,
            path: self.path.iter().copied().chain([index]).collect(),
            ty,
            count: None,
            attributes,
        }
    }
}

/// Adds the leaves of `global`. Gives true if `global` is a built-in input that is computed instead, and has no leaves.
pub(super) fn find(c: &mut Cursor<'_>, global: &Global, leaves: &mut Vec<Leaf>) -> Result<bool> {
    c.origin = c[global.value].offset;
    let is_arrayed = global.attributes.has(Qualifiers::ARRAYED);
    let ty = c.types.part(global.ty, 0).filter(|_| is_arrayed).unwrap_or(global.ty);
    if !global.ty.is_numeric()
        && (location_count(c, ty) > MAX_LOCATIONS || c.types.traits(global.ty).contains(Traits::RUNTIME_ARRAY))
    {
        return Err(c.unsupported("the stage variable is too large for the target, or has no size"));
    }
    let whole = Leaf {
        shadow: global.value,
        port: global.value,
        path: SmallVec::new(),
        ty,
        count: None,
        attributes: global.attributes,
    };
    match global.attributes.builtin {
        _ if c.types.traits(global.ty).contains(Traits::SPECIALIZED) => {
            of_open_length(c, global, whole, leaves).map(|()| false)
        }
        None if global.attributes.location.is_none() => {
            Err(Error::invalid(c.origin, "the stage variable has no location"))
        }
        None => of_varying(c, whole, leaves).map(|()| false),
        Some(builtin) => of_builtin(c, global.class, builtin, whole, leaves),
    }
}

fn of_open_length(c: &Cursor<'_>, global: &Global, whole: Leaf, leaves: &mut Vec<Leaf>) -> Result<()> {
    let is_fixed = |port| (c.entry.stage, global.class) == port && !c.follows(Policies::PORTS_IN_SIGNATURE);
    let may_be_array = global.attributes.builtin.is_none()
        && global.attributes.location.is_some()
        && (!is_fixed((Stage::Vertex, StorageClass::Input)) || c.can(Capabilities::ATTRIBUTE_ARRAYS))
        && ((c.entry.stage, global.class) != (Stage::Fragment, StorageClass::Output)
            || c.can(Capabilities::INTEGER_PORTS))
        && (!global.attributes.has(Qualifiers::ARRAYED)
            || (c.types.part_count(global.ty).is_some() && c.entry.stage != Stage::Fragment));
    match c.types.get(whole.ty) {
        TypeDef::Array { element, length: Length::Specialized(count), .. }
            if may_be_array
                && element.columns() == 1
                && element.bits() == 32
                && !c.ops.contains_any(&INTERPOLATIONS) =>
        {
            leaves.push(Leaf { ty: element, count: Some(c.resolve(count)), ..whole });
            Ok(())
        }
        _ => Err(c
            .unsupported("the target needs a fixed size for this stage variable")
            .with_help("fix its length with `--constant`")),
    }
}

fn of_varying(c: &Cursor<'_>, leaf: Leaf, leaves: &mut Vec<Leaf>) -> Result<()> {
    if leaf.ty.is_vector() && leaf.passed(c) != leaf.ty {
        leaves.extend((0..leaf.ty.lanes()).map(|lane| {
            let word = leaf.attributes.component.saturating_add(2 * lane);
            let location = leaf.attributes.location.map(|first| first.saturating_add(word / 4));
            let offset = leaf.attributes.offset.map(|first| first.saturating_add(8 * lane));
            leaf.part(
                lane,
                leaf.ty.component(),
                Attributes { location, component: word % 4, offset, ..leaf.attributes },
            )
        }));
        return Ok(());
    }
    if leaf.ty.columns() == 1 && !leaf.ty.is_bool() {
        leaves.push(leaf);
        return Ok(());
    }
    let count = c
        .types
        .part_count(leaf.ty)
        .ok_or_else(|| Error::invalid(c.origin, "a stage variable must be made of numbers"))?;
    let mut attributes = leaf.attributes;
    for index in 0..count {
        let ty = c.types.part(leaf.ty, index).or_fault(c);
        let own =
            c.types.members(leaf.ty).get(index as usize).map(|member| member.attributes.qualifiers).unwrap_or_default();
        of_varying(
            c,
            leaf.part(index, ty, Attributes { qualifiers: attributes.qualifiers | own, ..attributes }),
            leaves,
        )?;
        attributes.location = attributes.location.map(|location| location.saturating_add(location_count(c, ty)));
        attributes.offset = attributes.offset.map(|offset| offset.saturating_add(captured_size(c, ty)));
    }
    Ok(())
}

fn of_builtin(
    c: &mut Cursor<'_>,
    class: StorageClass,
    builtin: BuiltIn,
    mut whole: Leaf,
    leaves: &mut Vec<Leaf>,
) -> Result<bool> {
    use BuiltIn::*;
    let element = c.types.innermost(whole.ty);
    if c.entry.stage == Stage::Mesh && !matches!(builtin, Position | PointSize | ClipDistance | CullDistance) {
        whole.attributes.qualifiers |= Qualifiers::PER_PRIMITIVE;
    }
    match (builtin, c.types.part_count(whole.ty).filter(|_| c.types.is_array(whole.ty))) {
        // The size gets no port. `points::check_size` has recorded an approximation if that matters.
        (PointSize, _) if !c.can(Capabilities::POINT_SIZE) => {}
        // Direct3D packs the distances into vectors, and has only the first word of a sample mask.
        (ClipDistance | CullDistance | SampleMask, Some(count)) if element.is_scalar() => {
            leaves.extend((0..if builtin == SampleMask { 1 } else { count }).map(|index| {
                let offset = whole.attributes.offset.map(|first| first.saturating_add(4 * index));
                whole.part(
                    index,
                    element,
                    Attributes { index: index / 4, component: index % 4, offset, ..whole.attributes },
                )
            }));
        }
        (TessLevelOuter | TessLevelInner, Some(count))
            if element == Type::FLOAT && c.follows(Policies::PORTS_IN_SIGNATURE) =>
        {
            let qualifiers = Qualifiers::PATCH;
            leaves.extend((0..count.min(tessellation::factors(c, builtin))).map(|index| {
                whole.part(index, element, Attributes { qualifiers, component: index, ..whole.attributes })
            }));
        }
        _ if whole.ty.columns() != 1 => {
            return Err(c.unsupported(lacking_builtin(c, builtin)));
        }
        _ if class == StorageClass::Output || builtin == SampleMask || whole.attributes.has(Qualifiers::ARRAYED) => {
            leaves.push(whole)
        }
        _ => return Ok(true),
    }
    Ok(false)
}

/// Leaves out the elements of input arrays that are never read, where registers are few and stages link by semantic.
pub(super) fn drop_unread(c: &Cursor<'_>, leaves: &mut Vec<Leaf>) {
    if leaves.iter().all(|leaf| leaf.path.is_empty()) {
        return;
    }
    // Each variable that is used, with its part if the use reaches only one.
    let uses = |inst: Value| {
        let part = c.args(inst).get(1).filter(|_| c.op(inst) == Op::AccessChain).and_then(|&index| c.index(index));
        c.args(inst).iter().filter(|&&arg| c.op(arg) == Op::Global).map(move |&arg| (arg, part))
    };
    let used: rustc_hash::FxHashSet<_> = c.instructions().flat_map(uses).collect();
    leaves.retain(|leaf| {
        leaf.path
            .first()
            .is_none_or(|&part| used.contains(&(leaf.shadow, Some(part))) || used.contains(&(leaf.shadow, None)))
    });
}

/// Enough ports for every component of every location, as both inputs and outputs.
const MAX_PORTS: usize = 8 * MAX_LOCATIONS as usize;

/// Refuses a stage with far too many ports. Later steps compare every pair of ports, which would take too long.
pub(super) fn check_count(c: &Cursor<'_>, ports: usize) -> Result<()> {
    if ports > MAX_PORTS {
        return Err(c.unsupported(format!("no target has room for more than {MAX_PORTS} inputs and outputs")));
    }
    Ok(())
}
