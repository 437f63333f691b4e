//! Copies shadows from and to ports, each of which is one scalar or vector at one location.

use smallvec::SmallVec;
use spirv::{BuiltIn, StorageClass};
use spvx_ir::{Attributes, Error, Flags, Global, Length, Op, Path, Qualifiers, Result, Scalar, Stage, Type, Value};

use super::leaves::{self, Leaf};
use super::{builtins, registers, tessellation};
use crate::builder::Builder;
use crate::{Abilities, neighbours};

/// All the inputs of a stage, or all its outputs.
pub(super) struct Copies {
    class: StorageClass,
    pub leaves: Vec<Leaf>,
    /// The shadows of built-in inputs, whose values are worked out from the target's.
    pub computed: SmallVec<[Value; 4]>,
}

impl Copies {
    /// Declares the ports.
    pub fn plan(b: &mut Builder<'_>, shadows: &[Global], class: StorageClass) -> Result<Self> {
        let (mut found, mut computed) =
            (Vec::with_capacity(shadows.iter().filter(|global| global.class == class).count()), SmallVec::new());
        for global in shadows.iter().filter(|global| global.class == class) {
            if leaves::find(b, global, &mut found)? {
                computed.push(global.value);
            }
            super::check_count(b, found.len())?;
        }
        let is_spread = registers::can_spread(b, class, &found);
        for position in 0..found.len() {
            let leaf = &found[position];
            b.origin = b[leaf.shadow].offset;
            found[position].port = match found[..position].iter().find(|other| other.shares_port_with(leaf)) {
                Some(first) => first.port,
                None => port_for(b, leaf, &found[position..], &found, class, is_spread)?,
            };
        }
        registers::complete(b, class, is_spread);
        Ok(Self { class, leaves: found, computed })
    }

    pub fn copy_all(&self, b: &mut Builder<'_>) -> Result<()> {
        self.copy_plain(b)?;
        let arrayed = || self.leaves.iter().filter(|leaf| leaf.attributes.has(Qualifiers::ARRAYED));
        let arrays = arrayed().flat_map(|leaf| [leaf.shadow, leaf.port]).map(|variable| b.pointee(variable));
        let lengths = arrays.filter(|&ty| b.types.is_array(ty)).filter_map(|ty| b.types.part_count(ty));
        let Some(count) = lengths.min() else { return Ok(()) };
        if b.entry.stage == Stage::Fragment && b.is_direct3d() {
            return (0..count.min(3)).try_for_each(|vertex| {
                let vertex = b.uint(vertex);
                self.copy_vertex(b, vertex, |_| true)
            });
        }
        let count = b.int(count);
        b.repeat(count, |b, vertex| self.copy_vertex(b, vertex, |_| true))
    }

    /// Copies what does not belong to one vertex of several.
    pub fn copy_plain(&self, b: &mut Builder<'_>) -> Result<()> {
        for &shadow in &self.computed {
            let value = builtins::read(b, shadow)?;
            b.store(shadow, value);
        }
        let mut plain = self.leaves.iter().filter(|leaf| !leaf.attributes.has(Qualifiers::ARRAYED));
        plain.try_for_each(|leaf| self.copy_leaf(b, leaf, None))
    }

    pub fn copy_vertex(&self, b: &mut Builder<'_>, vertex: Value, is_wanted: impl Fn(&Leaf) -> bool) -> Result<()> {
        let mut wanted = self.leaves.iter().filter(|leaf| leaf.attributes.has(Qualifiers::ARRAYED) && is_wanted(leaf));
        wanted.try_for_each(|leaf| self.copy_leaf(b, leaf, Some(vertex)))
    }

    fn copy_leaf(&self, b: &mut Builder<'_>, leaf: &Leaf, vertex: Option<Value>) -> Result<()> {
        let mut port = leaf.port;
        b.origin = b[leaf.shadow].offset;
        // Most ports are just like their shadows.
        if vertex.is_none()
            && leaf.path.is_empty()
            && b.pointee(port) == leaf.ty
            && leaf.passed(b) == leaf.ty
            && leaf.attributes.component == 0
        {
            let (from, to) = if self.class == StorageClass::Input { (port, leaf.shadow) } else { (leaf.shadow, port) };
            let value = b.load(from);
            b.store(to, value);
            return Ok(());
        }
        let path: Path = vertex.into_iter().chain(leaf.path.iter().map(|&index| b.int(index))).collect();
        let (shadow, passed, mut first) = (b.chain(leaf.shadow, &path), leaf.passed(b), leaf.attributes.component);
        if let Some(vertex) = vertex.filter(|_| b.types.is_array(b.pointee(port))) {
            port = b.chain(port, &[vertex]);
        }
        // The words of a sample mask, or the tessellation factors.
        if b.types.is_array(b.pointee(port)) {
            let element = b.int(std::mem::take(&mut first));
            port = b.chain(port, &[element]);
        }
        let ty = b.pointee(port);
        if first + passed.lanes() > ty.lanes() || (leaf.attributes.builtin.is_some() && passed != leaf.ty) {
            return Err(Error::invalid(b.origin, "the built-in has the wrong type"));
        }
        let lanes = &[0, 1, 2, 3][first as usize..][..passed.lanes() as usize];
        if self.class == StorageClass::Input {
            let mut value = match vertex.filter(|_| b.entry.stage == Stage::Fragment && b.is_direct3d()) {
                Some(vertex) => b.emit(Op::InterpolateAtVertexAMD, ty, &[port, vertex]),
                None => b.load(port),
            };
            if ty.lanes() != passed.lanes() {
                let op = if lanes.len() == 1 { Op::CompositeExtract } else { Op::Swizzle };
                value = b.emit_with(op, ty.with_lanes(passed.lanes()), &[value], lanes);
            }
            let value = builtins::conform(b, value, passed)?;
            let value = b.bitcast(value, leaf.ty);
            b.store(shadow, value);
            return Ok(());
        }
        let value = b.load(shadow);
        let value = b.bitcast(value, passed);
        let value = builtins::conform(b, value, ty.with_lanes(passed.lanes()))?;
        if ty.lanes() == passed.lanes() {
            b.store(port, value);
        } else {
            b.statement(Op::StoreLanes, &[port, value], lanes);
        }
        Ok(())
    }
}

/// `rest` are the `leaves` from this one on.
fn port_for(
    b: &mut Builder<'_>,
    leaf: &Leaf,
    rest: &[Leaf],
    leaves: &[Leaf],
    class: StorageClass,
    is_spread: bool,
) -> Result<Value> {
    // The location has the type of its first component, and is flat if any part of it has to be.
    let (mut first, mut used, mut is_packed, mut is_flat) = (leaf, 0, false, false);
    for other in rest.iter().filter(|other| other.shares_port_with(leaf)) {
        let (Attributes { component, .. }, passed) = (other.attributes, other.passed(b));
        used = used.max(component.saturating_add(passed.lanes()));
        is_packed |= component != 0;
        is_flat |= passed.is_int() != leaf.passed(b).is_int() || other.attributes.has(Qualifiers::FLAT);
        if component < first.attributes.component {
            first = other;
        }
    }
    if used > 4 || (leaf.passed(b).bits() == 64 && is_packed) {
        return Err(b.unsupported("the target cannot pass these variables in one location"));
    }
    let (mut attributes, first_type) = (Attributes { component: 0, ..first.attributes }, first.passed(b));
    if is_flat {
        attributes.qualifiers |= Qualifiers::FLAT;
    }
    let agreed = neighbours::agreed_type(b, class, attributes.location).filter(|_| first_type == first.ty);
    let mut scalar = agreed.unwrap_or(first_type).scalar();
    if b.types.traits(first_type).intersects(b.profile.widened) {
        scalar = if scalar.is_float() { Scalar::F32 } else { Scalar::int(32, scalar.is_signed()) };
    }
    let is_varying = leaf.attributes.builtin.is_none();
    let is_target = (b.entry.stage, class) == (Stage::Fragment, StorageClass::Output) && is_varying;
    let fills_colour = is_target && !b.can(Abilities::TRUE_INTEGERS);
    if scalar.is_int() && !b.can(Abilities::TRUE_INTEGERS) {
        if is_target {
            return Err(b.too_old("the target has no integer outputs"));
        }
        attributes.qualifiers.set(Qualifiers::FLAT, b.entry.stage == Stage::Fragment);
        scalar = Scalar::F32;
    }
    if is_packed && attributes.capture_buffer.is_some() && !b.is_direct3d() {
        return Err(b.unsupported("the target cannot capture outputs that share a location"));
    }
    // FXC indexes the input registers themselves, and then fails on the lanes that they lack (X8000).
    let is_indexed = !b.can(Abilities::LENIENT)
        && (b.entry.stage, class) == (Stage::Vertex, StorageClass::Input)
        && leaves.iter().any(|other| b.types.is_array(b.pointee(other.shadow)));
    // A neighbouring stage may use other components of a packed location, and wants the same type on both sides.
    let is_whole = is_varying && (is_packed || is_indexed || is_spread || fills_colour);
    let lanes = if is_whole { 4 } else { used };
    let mut ty = Type::vector(scalar, agreed.filter(|_| !is_spread).map_or(lanes, |agreed| agreed.lanes().max(used)));
    match leaf.attributes.builtin {
        Some(builtin @ (BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner)) => {
            ty = tessellation::factor_type(b, builtin)
        }
        Some(builtin) => {
            ty = (b.profile.builtin_type)(builtin).unwrap_or(ty);
            if builtin == BuiltIn::SampleMask && !b.is_direct3d() {
                ty = b.types.array(ty, Length::Fixed(1));
            }
        }
        None => {}
    }
    if attributes.has(Qualifiers::ARRAYED) {
        let own = b.types.part_count(b.pointee(leaf.shadow)).unwrap_or(1);
        match (b.entry.stage, class) {
            // A hull shader returns one control point, and a pixel shader asks its input for a vertex's value.
            (Stage::TessellationControl, StorageClass::Output) | (Stage::Fragment, _) if b.is_direct3d() => {}
            _ if b.input_vertices != 0 => ty = b.module.types.array(ty, Length::Fixed(b.input_vertices)),
            _ => ty = b.types.array(ty, Length::Fixed(own)),
        }
    }
    let is_relaxed = !is_packed && b.has(leaf.shadow, Flags::RELAXED_PRECISION);
    let port = b.new_port(b[leaf.shadow].name, class, ty, attributes);
    b[port].flags.set(Flags::RELAXED_PRECISION, is_relaxed);
    Ok(port)
}
