//! Splits stage variables that are structs, and some arrays, into a variable for each part.
//!
//! Two kinds of variable stay whole but cannot be copied whole: a block that an option keeps, and an array whose length
//! the target decides. Those are copied part by part.
//!
//! ```text
//! before:  in Surface { vec4 colour; float shade; } surface;
//! after:   in vec4 surface_colour;  in float surface_shade;
//! ```

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{BuiltIn, StorageClass};
use spvx_analysis::layout::{captured_size, location_count};
use spvx_ir::{
    Attributes, Flags, Global, Length, Member, Name, Op, OrFault, Path, Qualifiers, Result, Scalar, Stage, Traits,
    Type, TypeDef, Value,
};

use super::leaves::MAX_LOCATIONS;
use crate::interface::{distances_per_vertex, is_patch};
use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Policies};

/// The variables that stand for the members of each struct.
type Members = FxHashMap<Value, SmallVec<[Value; 4]>>;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    split_all(c)?;
    super::leaves::check_count(c, c.interface.ports.len())?;
    release_captured_position(c);
    Ok(())
}

/// Stops transform feedback from capturing a position that has fix-ups, since `coordinates` has given it an unfixed
/// copy to capture. The offset can be removed only now that the position is a port of its own.
fn release_captured_position(c: &mut Cursor<'_>) {
    let is_position = |&port: &Value| {
        c.global(port).is_some_and(|port| {
            (port.class, port.attributes.builtin) == (StorageClass::Output, Some(BuiltIn::Position))
        })
    };
    let position =
        c.target.options.fixes_position(c.entry.stage).then(|| c.interface.ports.iter().copied().find(is_position));
    if let Some(port) = position.flatten() {
        c.declaration(port).attributes.offset = None;
    }
}

fn split_all(c: &mut Cursor<'_>) -> Result<()> {
    let mut has_composites = false;
    for index in 0..c.interface.ports.len() {
        let global = *c.declaration(c.interface.ports[index]);
        if global.ty.is_numeric() {
            continue;
        }
        let is_arrayed = c.is_arrayed(&global);
        let is_patch = is_patch(&c.types, &global);
        let qualifiers = &mut c.declaration(global.value).attributes.qualifiers;
        qualifiers.set(Qualifiers::ARRAYED, is_arrayed);
        qualifiers.set(Qualifiers::PATCH, is_patch);
        has_composites |= is_arrayed
            || is_sample_mask(c, &global)
            || c.types.is_struct(global.ty)
            || is_too_deep(c, &global, global.ty);
    }
    if !has_composites {
        return Ok(());
    }
    let mut members = Members::default();
    for port in std::mem::replace(&mut c.interface.ports, Vec::with_capacity(16)) {
        split(c, port, &mut members)?;
    }
    let concerns = |c: &Cursor<'_>, inst: Value| {
        matches!(c.op(inst), Op::AccessChain | Op::Load | Op::Store)
            && matches!(c.types.storage_class(c.ty(c.arg(inst, 0))), Some(StorageClass::Input | StorageClass::Output))
            && !c.pointee(c.root(c.arg(inst, 0))).is_numeric()
    };
    refuse_verbatim_uses(c, &members)?;
    c.rewrite_all_where(&concerns, |c, inst| c.until_legal(inst, &concerns, &mut |c, inst| redirect(c, inst, &members)))
}

/// Refuses a verbatim instruction that takes a whole block. Its meaning is unknown, so it cannot be split with the block.
fn refuse_verbatim_uses(c: &mut Cursor<'_>, members: &Members) -> Result<()> {
    let takes_whole = |&inst: &Value| {
        let is_whole =
            |&arg: &Value| members.contains_key(&c.root(arg)) && c.types.is_struct(c.types.innermost(c.pointee(arg)));
        c.op(inst) == Op::Verbatim && c.args(inst).iter().any(is_whole)
    };
    let Some(inst) = c.ops.contains(Op::Verbatim).then(|| c.instructions().find(takes_whole)).flatten() else {
        return Ok(());
    };
    c.origin = c[inst].offset;
    Err(c.unsupported("this instruction cannot take a whole block of inputs or outputs"))
}

/// Whether `global` is the array of the sample mask. GLSL gives that array no length, so it cannot be copied whole.
fn is_sample_mask(c: &Cursor<'_>, global: &Global) -> bool {
    global.attributes.builtin == Some(spirv::BuiltIn::SampleMask) && c.types.is_array(global.ty)
}

/// A geometry shader may declare more inputs than its primitive has vertices. Reading those is undefined, and GLSL
/// rejects it.
fn clamp_vertex(c: &mut Cursor<'_>, chain: Value) {
    let count = c.entry.primitive_size().unwrap_or(u32::MAX);
    if c.index(c.arg(chain, 1)).is_some_and(|vertex| vertex >= count) {
        c.args_mut(chain)[1] = c.int(count - 1);
    }
}

/// Whether an option keeps this variable a block or a struct.
pub(super) fn is_kept(c: &Cursor<'_>, global: &Global) -> bool {
    let ty = c.types.innermost(global.ty);
    let is_varying = !matches!(
        (c.entry.stage, global.class),
        (Stage::Vertex, StorageClass::Input) | (Stage::Fragment, StorageClass::Output)
    );
    let is_plain = |member: &Member| {
        member.attributes.builtin.is_none()
            && member.attributes.component == 0
            && !c.types.traits(member.ty).intersects(c.target.profile.widened | Traits::STRUCT | Traits::NESTED_ARRAY)
    };
    // The members of a struct cannot say how they are interpolated.
    let needs_no_qualifier = |member: &Member| {
        let is_interpolable = c.types.innermost(member.ty).scalar() == Scalar::F32;
        (member.attributes.qualifiers - Qualifiers::RELAXED_PRECISION).is_empty()
            && (is_interpolable || global.attributes.has(Qualifiers::FLAT))
    };
    let stays_a_struct = || {
        c.follows(Policies::AGGREGATE_VARYINGS)
            && c.types.members(ty).iter().all(|member| member.ty.is_numeric() && needs_no_qualifier(member))
    };
    c.target.options.io_blocks
        && c.can(Capabilities::IO_BLOCKS)
        && is_varying
        && c.types.lengths(global.ty).count() == usize::from(global.attributes.has(Qualifiers::ARRAYED))
        && c.types.struct_def(ty).is_some_and(|def| def.qualifiers.contains(Qualifiers::BLOCK) || stays_a_struct())
        && c.types.members(ty).iter().all(is_plain)
}

/// Whether `ty` is an array too deeply nested to pass between the tessellation stages. `ty` is the type of `global`
/// without its dimension of vertices. Invocations share such a variable, so it is split and gets no shadow.
fn is_too_deep(c: &Cursor<'_>, global: &Global, ty: Type) -> bool {
    let TypeDef::Array { element, length: Length::Fixed(..=MAX_LOCATIONS), .. } = c.types.get(ty) else { return false };
    let is_nested = c.types.is_aggregate(element) || global.attributes.has(Qualifiers::ARRAYED);
    let is_between = matches!(
        (c.entry.stage, global.class),
        (Stage::TessellationControl, StorageClass::Output) | (Stage::TessellationEvaluation, StorageClass::Input)
    );
    let needed =
        if c.types.innermost(ty).is_numeric() { Capabilities::NESTED_VARYINGS } else { Capabilities::NESTED_INTERFACE };
    is_nested
        && is_between
        && global.attributes.builtin.is_none()
        && !c.follows(Policies::PORTS_IN_SIGNATURE)
        && !c.can(needed)
}

fn split(c: &mut Cursor<'_>, port: Value, members: &mut Members) -> Result<()> {
    let global = *c.declaration(port);
    c.origin = c[port].offset;
    c.check_growth()?;
    let (ty, vertices) = match c.types.get(global.ty) {
        TypeDef::Array { element, length, .. } if global.attributes.has(Qualifiers::ARRAYED) => (element, Some(length)),
        _ => (global.ty, None),
    };
    if !(c.types.is_struct(ty) || is_too_deep(c, &global, ty)) || is_kept(c, &global) {
        c.interface.ports.push(port);
        return Ok(());
    }
    let Attributes { mut location, mut offset, .. } = global.attributes;
    let mut parts = SmallVec::new();
    for index in 0..c.types.part_count(ty).unwrap_or(0) {
        let element = || Member::new(c.types.part(ty, index).or_fault(c), Name::NONE);
        let (member, outer) =
            (c.types.members(ty).get(index as usize).copied().unwrap_or_else(element), global.attributes);
        let mut attributes = Attributes {
            qualifiers: member.attributes.qualifiers | outer.qualifiers,
            offset: member.attributes.offset.or(offset),
            capture_buffer: member.attributes.capture_buffer.or(outer.capture_buffer),
            capture_stride: member.attributes.capture_stride.max(outer.capture_stride),
            stream: member.attributes.stream.max(outer.stream),
            extra: member.attributes.extra.or(outer.extra),
            ..member.attributes
        };
        offset = offset.map(|first| first.saturating_add(captured_size(c, member.ty)));
        let mut name = member.name;
        if attributes.builtin.is_none() {
            attributes.location = attributes.location.or(location);
            let one_view = c.types.part(member.ty, 0).filter(|_| attributes.has(Qualifiers::PER_VIEW));
            location =
                attributes.location.map(|first| first.saturating_add(location_count(c, one_view.unwrap_or(member.ty))));
            let outer = c[port].name;
            name = c.target.naming.split_member(c.module, name);
            name = if name == Name::NONE { outer } else { c.join_names(outer, name) };
        }
        let ty = vertices.map_or(member.ty, |length| c.types.array(member.ty, length));
        let part = c.new_global(name, global.class, ty, attributes);
        c[part].flags.set(Flags::RELAXED_PRECISION, attributes.has(Qualifiers::RELAXED_PRECISION));
        // A built-in member becomes a port only when it is first used, unless it is passed through.
        if attributes.builtin.is_none() || attributes.has(Qualifiers::PASSTHROUGH) {
            split(c, part, members)?;
        }
        parts.push(part);
    }
    members.insert(port, parts);
    Ok(())
}

fn redirect(c: &mut Cursor<'_>, inst: Value, members: &Members) -> Result<Step> {
    let op = c.op(inst);

    let Some(&global) = c
        .global(c.root(c.arg(inst, 0)))
        .filter(|global| matches!(global.class, StorageClass::Input | StorageClass::Output))
    else {
        return Ok(Step::Keep);
    };
    let (parts, vertices) = (members.get(&global.value), usize::from(global.attributes.has(Qualifiers::ARRAYED)));
    let distances = c.follows(Policies::IMPLICIT_VERTEX_BLOCK).then(|| distances_per_vertex(&c.types, &global));
    let count = parts.map(|parts| parts.len() as u32).or(distances.flatten());
    let needed = vertices + usize::from(count.is_some() || is_kept(c, &global) || is_sample_mask(c, &global));
    if needed == 0 {
        return Ok(Step::Keep);
    }
    if c.entry.stage == Stage::Geometry && vertices == 1 && op == Op::AccessChain && c.arg(inst, 0) == global.value {
        clamp_vertex(c, inst);
    }
    let pointer = if op == Op::AccessChain { inst } else { c.arg(inst, 0) };
    let mut path: Path = c.place(pointer).path;
    let is_picked = path.get(vertices).is_some_and(|&index| c.index(index).is_some());
    match (op, parts) {
        (Op::AccessChain, _) if count.is_some() && !is_picked => Ok(Step::Remove),
        (Op::AccessChain, Some(parts)) => {
            let part = parts[(c.index(path.remove(vertices)).unwrap_or(0) as usize).min(parts.len() - 1)];
            if c.declaration(part).attributes.builtin.is_some() && !c.interface.ports.contains(&part) {
                c.interface.ports.push(part);
            }
            Ok(Step::Replace(c.chain(part, &path)))
        }
        _ if let Some(count) = count.filter(|_| path.len() >= needed && (parts.is_some() || !is_picked)) => {
            let (selector, elements) = (c.convert(path[vertices], Type::INT.scalar()), Vec::from_iter(0..count));
            c.dispatch(selector, &elements, c.ty(inst), |c, element| {
                path[vertices] = c.int(element);
                let (pointer, copy) = (c.chain(global.value, &path), c.reissue(inst, c.ty(inst)));
                c.args_mut(copy)[0] = pointer;
                Ok(copy)
            })
        }
        _ if op == Op::AccessChain || path.len() >= needed => Ok(Step::Keep),
        _ => {
            let part = |c: &mut Cursor<'_>, index: Value| c.chain(global.value, &[&path[..], &[index]].concat());
            if op == Op::Load {
                let mut load = |c: &mut Cursor<'_>, index| {
                    let part = part(c, index);
                    Ok(c.load(part))
                };
                return c.assemble(c.ty(inst), &mut load).map(Step::Replace);
            }
            let mut store = |c: &mut Cursor<'_>, index, value| {
                let part = part(c, index);
                c.store(part, value);
                Ok(())
            };
            c.disassemble(c.arg(inst, 1), &mut store).map(|()| Step::Remove)
        }
    }
}
