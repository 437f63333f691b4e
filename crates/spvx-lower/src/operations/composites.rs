//! Vectors and aggregates. Shuffles and insertions become constructors of swizzles, as a person would write them.

use arrayvec::ArrayVec;
use smallvec::SmallVec;
use spirv::StorageClass;
use spvx_ir::{Effects, Flags, Memory, Name, Op, Path, Scalar, Stage, Traits, Type, Value};

use super::{convert_operand, operands};
use crate::Abilities;
use crate::builder::Builder;

/// A lane of a vector, or a scalar with lane 0.
pub(super) type Lane = (Value, u32);
pub(super) type Lanes = ArrayVec<Lane, 4>;

/// Whether the result of `op` is neither constant nor made of parts that a rule would rather take from their sources.
#[inline(always)]
pub(super) fn is_whole(op: Op) -> bool {
    const OTHERS: spvx_ir::OpSet = {
        use Op::*;
        spvx_ir::OpSet::of(&[
            CompositeExtract,
            Swizzle,
            Splat,
            CompositeConstruct,
            Bitcast,
            Constant,
            ConstantComposite,
            Null,
            Undef,
        ])
    };
    !OTHERS.contains(op)
}

/// Where a scalar really comes from.
#[inline]
pub(super) fn source_of(b: &Builder<'_>, scalar: Value) -> Lane {
    let is_lane =
        b.op(scalar) == Op::CompositeExtract && b.ty(b.arg(scalar, 0)).is_vector() && b[scalar].name == Name::NONE;
    if is_lane { (b.arg(scalar, 0), b.literal(scalar, 0)) } else { (scalar, 0) }
}

/// Where a lane of a scalar or vector really comes from. Its operands are simplified already, so one step is enough.
#[inline(always)]
fn trace(b: &Builder<'_>, value: Value, lane: u32) -> Lane {
    if is_whole(b.op(value)) { (value, lane) } else { trace_assembled(b, value, lane) }
}

fn trace_assembled(b: &Builder<'_>, value: Value, mut lane: u32) -> Lane {
    match b.op(value) {
        _ if b.ty(value).is_scalar() => source_of(b, value),
        Op::ConstantComposite => (b.arg(value, lane as usize), 0),
        _ if b[value].name != Name::NONE && !b.floats(value) => (value, lane),
        Op::Swizzle => (b.arg(value, 0), b.literals(value)[lane as usize]),
        Op::Splat => source_of(b, b.arg(value, 0)),
        Op::CompositeConstruct => {
            for &part in b.args(value) {
                match lane.checked_sub(b.ty(part).lanes()) {
                    Some(rest) => lane = rest,
                    None if b.op(part) == Op::Swizzle || b.ty(part).is_scalar() => return trace(b, part, lane),
                    None => return (part, lane),
                }
            }
            (value, lane)
        }
        _ => (value, lane),
    }
}

pub(super) fn lanes_of(b: &Builder<'_>, value: Value) -> Lanes {
    (0..b.ty(value).lanes()).map(|lane| trace(b, value, lane)).collect()
}

/// As many of the first lanes as one swizzle can give.
#[inline(always)]
fn first_run<'l>(b: &Builder<'_>, lanes: &'l [Lane]) -> &'l [Lane] {
    let source = lanes[0].0;
    let can_swizzle = b.ty(source).is_vector() && !b.op(source).is_constant();
    &lanes[..if can_swizzle { lanes.iter().take_while(|lane| lane.0 == source).count() } else { 1 }]
}

fn run_count(b: &Builder<'_>, lanes: &[Lane]) -> usize {
    std::iter::successors(Some(lanes), |rest| rest.get(first_run(b, rest).len()..).filter(|rest| !rest.is_empty()))
        .count()
}

pub(super) fn from_lanes(b: &mut Builder<'_>, lanes: &[Lane]) -> Value {
    let ty = b.ty(lanes[0].0).with_lanes(lanes.len() as u32);
    let (mut parts, mut rest) = (ArrayVec::<Value, 4>::new(), lanes);
    while !rest.is_empty() {
        let run = first_run(b, rest);
        parts.push(from_run(b, run));
        rest = &rest[run.len()..];
    }
    match parts[..] {
        [only] => only,
        _ if parts.iter().all(|&part| b.op(part).is_constant()) => b.constant_composite(ty, &parts),
        _ if lanes.iter().all(|&lane| lane == lanes[0]) => b.emit(Op::Splat, ty, &parts[..1]),
        _ => b.emit(Op::CompositeConstruct, ty, &parts),
    }
}

fn from_run(b: &mut Builder<'_>, run: &[Lane]) -> Value {
    let (source, ty) = (run[0].0, b.ty(run[0].0));
    let all = [0, 1, 2, 3].map(|index| run.get(index).map_or(0, |&(_, lane)| lane));
    let picked = &all[..run.len()];
    match *picked {
        _ if picked.iter().copied().eq(0..ty.lanes()) => source,
        [lane] if let Some(bits) = b.lane_bits(source, lane) => b.splat_bits(ty.component(), bits),
        [lane] => b.extract(source, lane),
        _ => b.emit_with(Op::Swizzle, ty.with_lanes(picked.len() as u32), &[source], picked),
    }
}

/// Whether `from` and `to` are arrays that differ at most in a stride, which no declaration shows.
pub(super) fn reads_alike(b: &Builder<'_>, from: Type, to: Type) -> bool {
    let shape = |ty| b.types.part(ty, 0).zip(b.types.part_count(ty)).filter(|_| b.types.is_array(ty));
    shape(to).is_some_and(|(element, _)| element.columns() == 1) && shape(from) == shape(to) && b.can_copy(to)
}

/// If `construct` lists the elements of another array in order: what holds that array, the path to it, and its type.
fn copied_array(b: &Builder<'_>, construct: Value) -> Option<(Value, SmallVec<[u32; 4]>, Type)> {
    let &first = b
        .args(construct)
        .first()
        .filter(|&&first| b.types.is_array(b.ty(construct)) && b.op(first) == Op::CompositeExtract)?;
    let (whole, (_, path)) = (b.arg(first, 0), b.literals(first).split_last()?);
    let array = path.iter().try_fold(b.ty(whole), |ty, &index| b.types.part(ty, index))?;
    let is_element = |(index, &part): (u32, &Value)| {
        b.op(part) == Op::CompositeExtract
            && b.arg(part, 0) == whole
            && b.literals(part).split_last() == Some((&index, path))
    };
    let is_copy =
        reads_alike(b, array, b.ty(construct)) && !b.floats(construct) && (0..).zip(b.args(construct)).all(is_element);
    is_copy.then(|| (whole, path.into(), array))
}

pub(super) fn shuffle(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (first, last) = (b.arg(inst, 0), b.args(inst)[b.args(inst).len() - 1]);
    // The commonest case picks from one vector that has nothing to trace.
    let (picked, count) = (b.literals(inst), b.ty(first).lanes());
    if is_whole(b.op(first))
        && picked.len() > 1
        && picked.iter().all(|&lane| lane < count)
        && !picked.iter().copied().eq(0..count)
    {
        b.redefine_args(inst, Op::Swizzle, &[first]);
        return None;
    }
    let pick = |&index: &u32| match index.checked_sub(b.ty(first).lanes()) {
        None => trace(b, first, index),
        // An undefined lane may as well be the first.
        Some(4..) => trace(b, first, 0),
        Some(lane) => trace(b, last, lane),
    };
    let mut lanes = Lanes::new();
    for index in b.literals(inst) {
        lanes.push(pick(index));
    }
    let source = lanes[0].0;
    if b.op(inst) == Op::Swizzle && source == first && first_run(b, &lanes).len() == lanes.len() {
        return None;
    }
    Some(from_lanes(b, &lanes))
}

pub(super) fn construct(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (ty, args) = (b.ty(inst), b.args(inst));
    if !ty.is_numeric()
        && let Some((whole, path, array)) = copied_array(b, inst)
    {
        let source = if path.is_empty() { whole } else { b.emit_with(Op::CompositeExtract, array, &[whole], &path) };
        return Some(if array == ty { source } else { b.emit(Op::CopyLogical, ty, &[source]) });
    }
    if !ty.is_vector() {
        let parts: Path = args.iter().all(|&part| b.op(part).is_constant()).then(|| args.into())?;
        return Some(b.constant_composite(ty, &parts));
    }
    let mut lanes = Lanes::new();
    for &part in args {
        // A whole vector stays one operand, however it was made.
        let stays = b.op(part) != Op::Swizzle && b.ty(part).is_vector() && !b.op(part).is_constant();
        lanes.extend((0..b.ty(part).lanes()).map(|lane| if stays { (part, lane) } else { trace(b, part, lane) }));
    }
    let is_simplest = run_count(b, &lanes) == args.len()
        && !lanes.iter().all(|&lane| lane == lanes[0])
        && !args.iter().all(|&part| b.op(part).is_constant());
    (!is_simplest).then(|| from_lanes(b, &lanes))
}

pub(super) fn extract(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (composite, ty) = (b.arg(inst, 0), b.ty(inst));
    let (first, rest) = (b.literal(inst, 0), &b.literals(inst)[1..]);
    match b.op(composite) {
        Op::Null | Op::Undef => Some(b.zero(ty)),
        Op::Bitcast
            if ty.is_int()
                && b[composite].name == Name::NONE
                && b.ty(b.arg(composite, 0)).with_sign(ty.is_signed()) == b.ty(composite)
                && b.ty(b.arg(composite, 0)).is_int() =>
        {
            let lane = b.extract(b.arg(composite, 0), first);
            Some(b.bitcast(lane, ty))
        }
        _ if b.ty(composite).is_vector() => {
            let lane = trace(b, composite, first);
            (lane.0 != composite).then(|| from_run(b, &[lane]))
        }
        Op::CompositeConstruct | Op::ConstantComposite
            if b.types.cooperative(b.ty(composite)).is_some() && b.args(composite).len() == 1 =>
        {
            Some(b.arg(composite, 0))
        }
        Op::CompositeConstruct | Op::ConstantComposite => {
            let (part, rest) = (*b.args(composite).get(first as usize)?, SmallVec::<[u32; 4]>::from(rest));
            Some(if rest.is_empty() { part } else { b.emit_with(Op::CompositeExtract, ty, &[part], &rest) })
        }
        _ => None,
    }
}

/// The result of the last insertion into an aggregate, and the variable that it was made in.
pub(super) type LastInsert = Option<(Value, Value)>;

/// An aggregate goes through a variable. A run of insertions shares one, which is safe because a load is a snapshot.
pub(super) fn insert(b: &mut Builder<'_>, inst: Value, last_insert: &mut LastInsert) -> Value {
    let ([part, composite], ty) = (operands(b, inst), b.ty(inst));
    let indices: SmallVec<[u32; 4]> = b.literals(inst).into();
    if ty.is_vector() {
        let mut lanes = lanes_of(b, composite);
        lanes[indices[0] as usize] = source_of(b, part);
        return from_lanes(b, &lanes);
    }
    let variable = match b.op(composite) {
        _ if let Some((_, variable)) = last_insert.filter(|&(result, _)| result == composite) => variable,
        Op::Undef => b.temporary(ty),
        _ => b.spill(composite),
    };
    let path: Path = indices.iter().map(|&index| b.int(index)).collect();
    let pointer = b.chain(variable, &path);
    b.store(pointer, part);
    last_insert.insert((b.load(variable), variable)).0
}

pub(super) fn dynamic_lane(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (vector, position) = (b.arg(inst, 0), b.args(inst).len() - 1);
    let (index, lanes) = (b.arg(inst, position), b.ty(vector).lanes());
    let constant = b.index(index).map(|lane| lane.min(lanes - 1));
    match (b.op(inst), constant) {
        (Op::VectorExtractDynamic, Some(lane)) => Some(b.extract(vector, lane)),
        (Op::VectorExtractDynamic, None) if !b.can(Abilities::GENERAL_LOOPS | Abilities::DYNAMIC_PART_LOADS) => {
            let parts = b.lanes(vector);
            Some((1..).zip(&parts[1..]).fold(parts[0], |others, (lane, &part)| {
                let is_chosen = b.compare(Op::IEqual, index, lane);
                b.select(is_chosen, part, others)
            }))
        }
        (Op::VectorExtractDynamic, None) => {
            convert_operand(b, inst, position, Scalar::int(32, b.ty(index).is_signed()));
            None
        }
        (_, Some(lane)) => Some(b.emit_with(Op::CompositeInsert, b.ty(inst), &[b.arg(inst, 1), vector], &[lane])),
        (_, None) => {
            let numbers: Path = (0..lanes).map(|lane| b.splat_bits(b.ty(index), lane.into())).collect();
            let (numbers, indices, scalars) =
                (b.vector(&numbers), b.splat(index, lanes), b.splat(b.arg(inst, 1), lanes));
            let is_chosen = b.compare(Op::IEqual, indices, numbers);
            Some(b.select(is_chosen, scalars, vector))
        }
    }
}

pub(super) fn select(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let [condition, accept, reject] = operands(b, inst);
    if let Some(bits) = b.bits(condition) {
        return Some(if bits == 0 { reject } else { accept });
    }
    let ty = b.ty(inst);
    let one = if ty.scalar() == Scalar::F32 { 1f32.to_bits().into() } else { 1 };
    let is_filled = |value, bits| (0..ty.lanes()).all(|lane| b.lane_bits(value, lane) == Some(bits));
    if ty.bits() == 32
        && ty.with_scalar(Scalar::Bool) == b.ty(condition)
        && is_filled(accept, one)
        && is_filled(reject, 0)
        && b.inherited != Flags::SPECIALIZED
    {
        return Some(b.emit(Op::BoolToNumber, ty, &[condition]));
    }
    if b.op(condition) == Op::Splat {
        b.args_mut(inst)[0] = b.arg(condition, 0);
    }
    let needed = if ty.is_float() { Abilities::FLOAT_SELECT } else { Abilities::INTEGER_SELECT };
    if b.ty(b.arg(inst, 0)).is_vector() && !b.can(needed) {
        return Some(b.by_lane([condition, accept, reject], |b, [condition, accept, reject]| {
            b.select(condition, accept, reject)
        }));
    }
    (!ty.is_numeric() && !b.types.traits(ty).intersects(Traits::REFERENCE)).then(|| {
        let variable = b.spill(reject);
        b.when(condition, |b| b.store(variable, accept));
        b.load(variable)
    })
}

#[inline(always)]
pub(super) fn has_legal_indices(b: &Builder<'_>, chain: Value) -> bool {
    let Some((&base, indices)) = b.args(chain).split_first() else { return false };
    if let &[lane] = indices
        && b.pointee(base).is_vector()
        && b.op(lane) == Op::Constant
    {
        return b.ty(lane).bits() == 32 && b.literal(lane, 0) < b.pointee(base).lanes();
    }
    let step = |ty: Type, &index: &Value| {
        let number = if b.op(index) == Op::Constant { b.literal(index, 0) } else { 0 };
        (b.ty(index).bits() == 32 && number < b.types.part_count(ty).unwrap_or(1 << 31))
            .then(|| b.types.part(ty, number))?
    };
    indices.iter().try_fold(b.pointee(base), step).is_some()
}

/// Indices have 32 bits. A constant that is out of range is undefined in SPIR-V and an error in both languages.
pub(super) fn legalize_indices(b: &mut Builder<'_>, chain: Value) -> Option<Value> {
    let mut ty = b.pointee(b.arg(chain, 0));
    for position in 1..b.args(chain).len() {
        let index = b.arg(chain, position);
        match (b.index(index), b.types.part_count(ty)) {
            _ if position == 1 && b.is_indexed_by_address(b.arg(chain, 0)) => {}
            (Some(number), Some(count)) if number >= count => b.args_mut(chain)[position] = b.int(count - 1),
            (Some(0x8000_0000..), None) => b.args_mut(chain)[position] = b.int(0),
            (None, _) if b.ty(index).bits() != 32 => convert_operand(b, chain, position, Type::INT.scalar()),
            _ => {}
        }
        ty = b.part_type(ty, b.arg(chain, position));
    }
    None
}

#[inline(always)]
pub(super) fn may_select_parts(b: &Builder<'_>) -> bool {
    b.is_direct3d() & (b.traits.contains(Traits::ROW_MAJOR) | !b.can(Abilities::DYNAMIC_PART_LOADS))
}

/// Loads each part that a run-time index may pick, and selects among them, where HLSL's compilers get the index wrong.
pub(super) fn select_part(b: &mut Builder<'_>, load: Value) -> Option<Value> {
    let pointer = b.arg(load, 0);
    let (root, is_fxc) = (b.root(pointer), !b.can(Abilities::DYNAMIC_PART_LOADS) && b.can(Abilities::GENERAL_LOOPS));
    // DXC fails on a transposed matrix of a constant buffer, unless it is square.
    let may_be_transposed =
        b.types.traits(b.pointee(root)).contains(Traits::ROW_MAJOR) && b.memory(pointer) == Memory::Constant;
    let place = (pointer != root && (is_fxc || may_be_transposed)).then(|| b.place(pointer))?;
    // FXC sees through a shadow to the registers of a pixel shader, and then cannot index them (X4576).
    let is_varying =
        b.entry.stage == Stage::Fragment && b.global(root).is_some_and(|port| port.class == StorageClass::Input);
    let is_unsafe = |ty: Type| {
        (is_fxc && (ty.is_numeric() || is_varying))
            || (may_be_transposed && ty.is_matrix() && ty.lanes() != ty.columns())
    };
    let indexed = |ty: &mut Type, &index: &Value| Some((std::mem::replace(ty, b.part_type(*ty, index)), index));
    let mut steps = place.path.iter().scan(b.pointee(place.root), indexed).enumerate();
    let (depth, (whole, index)) = steps.find(|&(_, (ty, index))| b.bits(index).is_none() && is_unsafe(ty))?;
    (0..b.types.part_count(whole)?).fold(None, |others, part| {
        let mut path = place.path.clone();
        path[depth] = b.int(part);
        let pointer = b.chain(place.root, &path);
        let value = b.load(pointer);
        Some(others.map_or(value, |others| {
            let is_chosen = b.compare(Op::IEqual, index, i64::from(part));
            b.select(is_chosen, value, others)
        }))
    })
}

/// Whether nothing can have written memory since `load`, which is one of the last few instructions.
pub(super) fn is_fresh(b: &Builder<'_>, load: Value) -> bool {
    let stops = |&&inst: &&Value| {
        inst == load
            || b.op(inst) == Op::Call
            || !(b.op(inst).effects() & !(Effects::READ | Effects::LANES | Effects::DERIVATIVE)).is_empty()
    };
    b.out.iter().rev().take(32).find(stops) == Some(&load)
}
