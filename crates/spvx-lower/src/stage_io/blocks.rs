//! Splits structs, and some arrays, into a variable for each part, and copies by parts what cannot be copied whole: a block that is
//! kept, and an array whose length the target decides.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::StorageClass;
use spvx_analysis::layout::{captured_size, location_count};
use spvx_ir::{
    Attributes, Flags, Global, Length, Member, Name, Op, Path, Qualifiers, Result, Scalar, Stage, Traits, Type,
    TypeDef, Value,
};

use super::leaves::MAX_LOCATIONS;
use super::{is_arrayed, is_patch};
use crate::builder::{Builder, Step};
use crate::{Abilities, cross};

/// The variables that stand for the members of each struct.
type Members = FxHashMap<Value, SmallVec<[Value; 4]>>;

pub(super) fn run(b: &mut Builder<'_>) -> Result<()> {
    split_all(b)?;
    if !b.options.cross.is_empty() {
        cross::rewrites::mask_outputs(b);
    }
    Ok(())
}

fn split_all(b: &mut Builder<'_>) -> Result<()> {
    let mut has_composites = false;
    for index in 0..b.ports.len() {
        let global = *b.declaration(b.ports[index]);
        if global.ty.is_numeric() {
            continue;
        }
        let is_arrayed = is_arrayed(b, &global);
        let is_patch = is_patch(&b.types, &global);
        let qualifiers = &mut b.declaration(global.value).attributes.qualifiers;
        qualifiers.set(Qualifiers::ARRAYED, is_arrayed);
        qualifiers.set(Qualifiers::PATCH, is_patch);
        has_composites |= is_arrayed
            || is_sample_mask(b, &global)
            || b.types.is_struct(global.ty)
            || is_too_deep(b, &global, global.ty);
    }
    if !has_composites {
        return Ok(());
    }
    let mut members = Members::default();
    for port in std::mem::replace(&mut b.ports, Vec::with_capacity(16)) {
        split(b, port, &mut members)?;
    }
    let concerns = |b: &Builder<'_>, inst: Value| {
        matches!(b.op(inst), Op::AccessChain | Op::Load | Op::Store)
            && matches!(b.types.storage_class(b.ty(b.arg(inst, 0))), Some(StorageClass::Input | StorageClass::Output))
            && !b.pointee(b.root(b.arg(inst, 0))).is_numeric()
    };
    b.rewrite_all_where(&concerns, |b, inst| b.until_legal(inst, &concerns, &mut |b, inst| redirect(b, inst, &members)))
}

/// GLSL gives it no length.
fn is_sample_mask(b: &Builder<'_>, global: &Global) -> bool {
    global.attributes.builtin == Some(spirv::BuiltIn::SampleMask) && b.types.is_array(global.ty)
}

/// A geometry shader may declare more inputs than its primitive has vertices. Reading those is undefined, and GLSL
/// rejects it.
fn clamp_vertex(b: &mut Builder<'_>, chain: Value) {
    let count = super::primitive_size(b).unwrap_or(u32::MAX);
    if b.index(b.arg(chain, 1)).is_some_and(|vertex| vertex >= count) {
        b.args_mut(chain)[1] = b.int(count - 1);
    }
}

/// Whether an option keeps this variable a block or a struct.
pub(super) fn is_kept(b: &Builder<'_>, global: &Global) -> bool {
    let ty = b.types.innermost(global.ty);
    let is_varying = !matches!(
        (b.entry.stage, global.class),
        (Stage::Vertex, StorageClass::Input) | (Stage::Fragment, StorageClass::Output)
    );
    let is_plain = |member: &Member| {
        member.attributes.builtin.is_none()
            && member.attributes.component == 0
            && !b.types.traits(member.ty).intersects(b.profile.widened | Traits::STRUCT | Traits::NESTED_ARRAY)
    };
    // The members of a struct cannot say how they are interpolated.
    let needs_no_qualifier = |member: &Member| {
        let is_interpolable = b.types.innermost(member.ty).scalar() == Scalar::F32;
        (member.attributes.qualifiers - Qualifiers::RELAXED_PRECISION).is_empty()
            && (is_interpolable || global.attributes.has(Qualifiers::FLAT))
    };
    let stays_a_struct = || {
        b.options.follows_cross()
            && b.types.members(ty).iter().all(|member| member.ty.is_numeric() && needs_no_qualifier(member))
    };
    b.options.io_blocks
        && b.can(Abilities::IO_BLOCKS)
        && is_varying
        && b.types.lengths(global.ty).count() == usize::from(global.attributes.has(Qualifiers::ARRAYED))
        && b.types.struct_def(ty).is_some_and(|def| def.qualifiers.contains(Qualifiers::BLOCK) || stays_a_struct())
        && b.types.members(ty).iter().all(is_plain)
}

/// Whether `ty`, which is a variable without its dimension of vertices, is an array that the tessellation stages cannot
/// pass. Invocations share it, so no shadow can stand for it either.
fn is_too_deep(b: &Builder<'_>, global: &Global, ty: Type) -> bool {
    let TypeDef::Array { element, length: Length::Fixed(..=MAX_LOCATIONS), .. } = b.types.get(ty) else { return false };
    let is_nested = b.types.is_aggregate(element) || global.attributes.has(Qualifiers::ARRAYED);
    let is_between = matches!(
        (b.entry.stage, global.class),
        (Stage::TessellationControl, StorageClass::Output) | (Stage::TessellationEvaluation, StorageClass::Input)
    );
    let needed =
        if b.types.innermost(ty).is_numeric() { Abilities::NESTED_VARYINGS } else { Abilities::NESTED_INTERFACE };
    is_nested && is_between && global.attributes.builtin.is_none() && !b.is_direct3d() && !b.can(needed)
}

fn split(b: &mut Builder<'_>, port: Value, members: &mut Members) -> Result<()> {
    let global = *b.declaration(port);
    b.origin = b[port].offset;
    b.check_growth()?;
    let (ty, vertices) = match b.types.get(global.ty) {
        TypeDef::Array { element, length, .. } if global.attributes.has(Qualifiers::ARRAYED) => (element, Some(length)),
        _ => (global.ty, None),
    };
    if !(b.types.is_struct(ty) || is_too_deep(b, &global, ty)) || is_kept(b, &global) {
        b.ports.push(port);
        return Ok(());
    }
    let Attributes { mut location, mut offset, .. } = global.attributes;
    let mut parts = SmallVec::new();
    for index in 0..b.types.part_count(ty).unwrap_or(0) {
        let element = || Member::new(b.types.part(ty, index).unwrap_or(ty), Name::NONE);
        let (member, outer) =
            (b.types.members(ty).get(index as usize).copied().unwrap_or_else(element), global.attributes);
        let mut attributes = Attributes {
            qualifiers: member.attributes.qualifiers | outer.qualifiers,
            offset: member.attributes.offset.or(offset),
            capture_buffer: member.attributes.capture_buffer.or(outer.capture_buffer),
            capture_stride: member.attributes.capture_stride.max(outer.capture_stride),
            stream: member.attributes.stream.max(outer.stream),
            ..member.attributes
        };
        offset = offset.map(|first| first.saturating_add(captured_size(b, member.ty)));
        let mut name = member.name;
        if attributes.builtin.is_none() {
            attributes.location = attributes.location.or(location);
            location = attributes.location.map(|first| first.saturating_add(location_count(b, member.ty)));
            let outer = b[port].name;
            if b.options.follows_cross() {
                name = cross::names::split_member(b, name);
            }
            name = if name == Name::NONE { outer } else { b.join_names(outer, name) };
        }
        let ty = vertices.map_or(member.ty, |length| b.types.array(member.ty, length));
        let part = b.new_global(name, global.class, ty, attributes);
        b[part].flags.set(Flags::RELAXED_PRECISION, attributes.has(Qualifiers::RELAXED_PRECISION));
        // Any other built-in becomes a port when it is first used.
        if attributes.builtin.is_none() || attributes.has(Qualifiers::PASSTHROUGH) {
            split(b, part, members)?;
        }
        parts.push(part);
    }
    members.insert(port, parts);
    Ok(())
}

fn redirect(b: &mut Builder<'_>, inst: Value, members: &Members) -> Result<Step> {
    let op = b.op(inst);

    let Some(&global) = b
        .global(b.root(b.arg(inst, 0)))
        .filter(|global| matches!(global.class, StorageClass::Input | StorageClass::Output))
    else {
        return Ok(Step::Keep);
    };
    let (parts, vertices) = (members.get(&global.value), usize::from(global.attributes.has(Qualifiers::ARRAYED)));
    let needed = vertices + usize::from(parts.is_some() || is_kept(b, &global) || is_sample_mask(b, &global));
    if needed == 0 {
        return Ok(Step::Keep);
    }
    if b.entry.stage == Stage::Geometry && vertices == 1 && op == Op::AccessChain && b.arg(inst, 0) == global.value {
        clamp_vertex(b, inst);
    }
    let pointer = if op == Op::AccessChain { inst } else { b.arg(inst, 0) };
    let mut path: Path = b.place(pointer).path;
    match (op, parts) {
        (Op::AccessChain, Some(_)) if path.get(vertices).is_none_or(|&index| b.index(index).is_none()) => {
            Ok(Step::Remove)
        }
        (Op::AccessChain, Some(parts)) => {
            let part = parts[(b.index(path.remove(vertices)).unwrap_or(0) as usize).min(parts.len() - 1)];
            if b.declaration(part).attributes.builtin.is_some() && !b.ports.contains(&part) {
                b.ports.push(part);
            }
            Ok(Step::Replace(b.chain(part, &path)))
        }
        (_, Some(parts)) if path.len() >= needed => {
            let (selector, elements) =
                (b.convert(path[vertices], Type::INT.scalar()), Vec::from_iter(0..parts.len() as u32));
            b.dispatch(selector, &elements, b.ty(inst), |b, element| {
                path[vertices] = b.int(element);
                let (pointer, copy) = (b.chain(global.value, &path), b.reissue(inst, b.ty(inst)));
                b.args_mut(copy)[0] = pointer;
                Ok(copy)
            })
        }
        _ if op == Op::AccessChain || path.len() >= needed => Ok(Step::Keep),
        _ => {
            let part = |b: &mut Builder<'_>, index: Value| b.chain(global.value, &[&path[..], &[index]].concat());
            if op == Op::Load {
                let mut load = |b: &mut Builder<'_>, index| {
                    let part = part(b, index);
                    Ok(b.load(part))
                };
                return b.assemble(b.ty(inst), &mut load).map(Step::Replace);
            }
            let mut store = |b: &mut Builder<'_>, index, value| {
                let part = part(b, index);
                b.store(part, value);
                Ok(())
            };
            b.disassemble(b.arg(inst, 1), &mut store).map(|()| Step::Remove)
        }
    }
}
