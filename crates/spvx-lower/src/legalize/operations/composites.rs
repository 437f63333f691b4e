//! Vectors and aggregates. Shuffles and insertions become constructors of swizzles, as a person would write them.

use arrayvec::ArrayVec;
use smallvec::SmallVec;
use spirv::StorageClass;
use spvx_ir::{Effects, Flags, Memory, Name, Op, OpSet, Path, Scalar, Traits, Type, Value};

use super::{convert_operand, operands};
use crate::rewrite::Cursor;
use crate::target::{Capabilities, Workarounds};

/// A lane of a vector, or a scalar with lane 0.
pub(super) type Lane = (Value, u32);
pub(super) type Lanes = ArrayVec<Lane, 4>;

/// Whether the result of `op` is neither constant nor made of parts that a rule would rather take from their sources.
#[inline(always)]
pub(super) fn is_whole(op: Op) -> bool {
    const OTHERS: OpSet = {
        use Op::*;
        OpSet::of(&[CompositeExtract, Swizzle, Splat, CompositeConstruct, Bitcast]).with(&[
            Constant,
            ConstantComposite,
            Null,
            Undef,
        ])
    };
    !const { &OTHERS.table() }.contains(op)
}

/// The lane of a vector that `scalar` was extracted from, or else `scalar` itself.
#[inline]
pub(super) fn source_of(c: &Cursor<'_>, scalar: Value) -> Lane {
    let is_lane =
        c.op(scalar) == Op::CompositeExtract && c.ty(c.arg(scalar, 0)).is_vector() && c[scalar].name == Name::NONE;
    if is_lane { (c.arg(scalar, 0), c.literal(scalar, 0)) } else { (scalar, 0) }
}

/// Follows a lane of `value` back through a swizzle or a constructor to its source. The operands of `value` are
/// simplified already, so one step is enough.
#[inline(always)]
fn trace(c: &Cursor<'_>, value: Value, lane: u32) -> Lane {
    if is_whole(c.op(value)) { (value, lane) } else { trace_assembled(c, value, lane) }
}

fn trace_assembled(c: &Cursor<'_>, value: Value, mut lane: u32) -> Lane {
    match c.op(value) {
        _ if c.ty(value).is_scalar() => source_of(c, value),
        Op::ConstantComposite => (c.arg(value, lane as usize), 0),
        _ if c[value].name != Name::NONE && !c.is_unplaced(value) => (value, lane),
        Op::Swizzle => (c.arg(value, 0), c.literals(value)[lane as usize]),
        Op::Splat => source_of(c, c.arg(value, 0)),
        Op::CompositeConstruct => {
            for &part in c.args(value) {
                match lane.checked_sub(c.ty(part).lanes()) {
                    Some(rest) => lane = rest,
                    None if c.op(part) == Op::Swizzle || c.ty(part).is_scalar() => return trace(c, part, lane),
                    None => return (part, lane),
                }
            }
            (value, lane)
        }
        _ => (value, lane),
    }
}

pub(super) fn lanes_of(c: &Cursor<'_>, value: Value) -> Lanes {
    let mut lanes = Lanes::new();
    push_lanes(c, value, &mut lanes);
    lanes
}

/// Appends what `trace` gives for each lane of `value`.
fn push_lanes(c: &Cursor<'_>, value: Value, lanes: &mut Lanes) {
    let (ty, is_unnamed) = (c.ty(value), c[value].name == Name::NONE);
    match c.op(value) {
        _ if ty.is_scalar() => lanes.push(source_of(c, value)),
        Op::Swizzle if is_unnamed => c.literals(value).iter().for_each(|&lane| lanes.push((c.arg(value, 0), lane))),
        Op::CompositeConstruct if is_unnamed && ty.is_vector() => {
            c.args(value).iter().for_each(|&part| push_part(c, part, lanes));
        }
        _ => (0..ty.lanes()).for_each(|lane| lanes.push(trace(c, value, lane))),
    }
}

/// Appends the lanes of a constructor's operand. A whole vector stays one operand, however it was made.
#[inline(always)]
fn push_part(c: &Cursor<'_>, part: Value, lanes: &mut Lanes) {
    match c.ty(part).lanes() {
        1 => lanes.push(source_of(c, part)),
        _ if c.op(part) == Op::Swizzle => push_lanes(c, part, lanes),
        count => (0..count).for_each(|lane| lanes.push((part, lane))),
    }
}

/// The longest run at the start of `lanes` that one swizzle can give.
#[inline(always)]
fn first_run<'l>(c: &Cursor<'_>, lanes: &'l [Lane]) -> &'l [Lane] {
    let source = lanes[0].0;
    let can_swizzle = c.ty(source).is_vector() && !c.op(source).is_constant();
    &lanes[..if can_swizzle { lanes.iter().take_while(|lane| lane.0 == source).count() } else { 1 }]
}

fn run_count(c: &Cursor<'_>, lanes: &[Lane]) -> usize {
    std::iter::successors(Some(lanes), |rest| rest.get(first_run(c, rest).len()..).filter(|rest| !rest.is_empty()))
        .count()
}

pub(super) fn from_lanes(c: &mut Cursor<'_>, lanes: &[Lane]) -> Value {
    let ty = c.ty(lanes[0].0).with_lanes(lanes.len() as u32);
    let (mut parts, mut rest) = (ArrayVec::<Value, 4>::new(), lanes);
    while !rest.is_empty() {
        let run = first_run(c, rest);
        // Every lane of a null is the same, so one constant serves them all.
        let repeats_null = c.op(run[0].0) == Op::Null && !parts.is_empty() && run[0].0 == lanes[0].0;
        parts.push(if repeats_null { parts[0] } else { from_run(c, run) });
        rest = &rest[run.len()..];
    }
    match parts[..] {
        [only] => only,
        _ if parts.iter().all(|&part| c.op(part).is_constant()) => c.constant_composite(ty, &parts),
        _ if lanes.iter().all(|&lane| lane == lanes[0]) => c.emit(Op::Splat, ty, &parts[..1]),
        _ => c.emit(Op::CompositeConstruct, ty, &parts),
    }
}

fn from_run(c: &mut Cursor<'_>, run: &[Lane]) -> Value {
    let (source, ty) = (run[0].0, c.ty(run[0].0));
    let all = [0, 1, 2, 3].map(|index| run.get(index).map_or(0, |&(_, lane)| lane));
    let picked = &all[..run.len()];
    match *picked {
        _ if picked.iter().copied().eq(0..ty.lanes()) => source,
        [lane] if let Some(bits) = c.lane_bits(source, lane) => c.splat_bits(ty.component(), bits),
        [lane] => c.extract(source, lane),
        _ => c.emit_with(Op::Swizzle, ty.with_lanes(picked.len() as u32), &[source], picked),
    }
}

/// Whether `from` and `to` are arrays that differ at most in a stride, which no declaration shows.
pub(super) fn reads_alike(c: &Cursor<'_>, from: Type, to: Type) -> bool {
    let shape = |ty| c.types.part(ty, 0).zip(c.types.part_count(ty)).filter(|_| c.types.is_array(ty));
    shape(to).is_some_and(|(element, _)| element.columns() == 1) && shape(from) == shape(to) && c.can_copy(to)
}

/// If `construct` lists the elements of another array in order, gives the value that contains that array, the path to
/// the array, and the array's type.
fn copied_array(c: &Cursor<'_>, construct: Value) -> Option<(Value, SmallVec<[u32; 4]>, Type)> {
    let &first = c
        .args(construct)
        .first()
        .filter(|&&first| c.types.is_array(c.ty(construct)) && c.op(first) == Op::CompositeExtract)?;
    let (whole, (_, path)) = (c.arg(first, 0), c.literals(first).split_last()?);
    let array = path.iter().try_fold(c.ty(whole), |ty, &index| c.types.part(ty, index))?;
    let is_element = |(index, &part): (u32, &Value)| {
        c.op(part) == Op::CompositeExtract
            && c.arg(part, 0) == whole
            && c.literals(part).split_last() == Some((&index, path))
    };
    let is_copy = reads_alike(c, array, c.ty(construct))
        && !c.is_unplaced(construct)
        && (0..).zip(c.args(construct)).all(is_element);
    is_copy.then(|| (whole, path.into(), array))
}

pub(super) fn shuffle(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (first, last) = (c.arg(inst, 0), c.args(inst)[c.args(inst).len() - 1]);
    // The commonest case picks from one vector that has nothing to trace.
    let (picked, count) = (c.literals(inst), c.ty(first).lanes());
    if is_whole(c.op(first))
        && picked.len() > 1
        && picked.iter().all(|&lane| lane < count)
        && !picked.iter().copied().eq(0..count)
    {
        c.redefine_args(inst, Op::Swizzle, &[first]);
        return None;
    }
    let pick = |&index: &u32| match index.checked_sub(c.ty(first).lanes()) {
        None => trace(c, first, index),
        // An undefined lane may have any value, so it takes lane 0 of the first operand.
        Some(4..) => trace(c, first, 0),
        Some(lane) => trace(c, last, lane),
    };
    let mut lanes = Lanes::new();
    for index in c.literals(inst) {
        lanes.push(pick(index));
    }
    let source = lanes[0].0;
    if c.op(inst) == Op::Swizzle && source == first && first_run(c, &lanes).len() == lanes.len() {
        return None;
    }
    Some(from_lanes(c, &lanes))
}

pub(super) fn construct(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (ty, args) = (c.ty(inst), c.args(inst));
    if !ty.is_numeric()
        && let Some((whole, path, array)) = copied_array(c, inst)
    {
        let source = if path.is_empty() { whole } else { c.emit_with(Op::CompositeExtract, array, &[whole], &path) };
        return Some(if array == ty { source } else { c.emit(Op::CopyLogical, ty, &[source]) });
    }
    // glslang cannot parse the constructor of an array of cooperative matrices.
    if c.types.is_array(ty) && c.types.traits(ty).contains(Traits::COOPERATIVE) && !c.is_unplaced(inst) {
        let (parts, array) = (Path::from(args), c.temporary(ty));
        for (index, part) in (0..).zip(parts) {
            let index = c.int(index);
            let element = c.chain(array, &[index]);
            c.store(element, part);
        }
        return Some(c.load(array));
    }
    if !ty.is_vector() {
        let parts: Path = args.iter().all(|&part| c.op(part).is_constant()).then(|| args.into())?;
        return Some(c.constant_composite(ty, &parts));
    }
    let mut lanes = Lanes::new();
    for &part in args {
        if c.op(part).is_constant() { push_lanes(c, part, &mut lanes) } else { push_part(c, part, &mut lanes) }
    }
    let is_simplest = run_count(c, &lanes) == args.len()
        && !lanes.iter().all(|&lane| lane == lanes[0])
        && !args.iter().all(|&part| c.op(part).is_constant());
    (!is_simplest).then(|| from_lanes(c, &lanes))
}

pub(super) fn extract(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (composite, ty) = (c.arg(inst, 0), c.ty(inst));
    let (first, rest) = (c.literal(inst, 0), &c.literals(inst)[1..]);
    match c.op(composite) {
        Op::Null | Op::Undef => Some(c.zero(ty)),
        Op::Bitcast
            if ty.is_int()
                && c[composite].name == Name::NONE
                && c.ty(c.arg(composite, 0)).with_sign(ty.is_signed()) == c.ty(composite)
                && c.ty(c.arg(composite, 0)).is_int() =>
        {
            let lane = c.extract(c.arg(composite, 0), first);
            Some(c.bitcast(lane, ty))
        }
        _ if c.ty(composite).is_vector() => {
            let lane = trace(c, composite, first);
            (lane.0 != composite).then(|| from_run(c, &[lane]))
        }
        Op::CompositeConstruct | Op::ConstantComposite
            if c.types.cooperative(c.ty(composite)).is_some() && c.args(composite).len() == 1 =>
        {
            Some(c.arg(composite, 0))
        }
        Op::CompositeConstruct | Op::ConstantComposite => {
            let (part, rest) = (*c.args(composite).get(first as usize)?, SmallVec::<[u32; 4]>::from(rest));
            Some(if rest.is_empty() { part } else { c.emit_with(Op::CompositeExtract, ty, &[part], &rest) })
        }
        _ => None,
    }
}

/// The result of the last insertion into an aggregate, and the variable that it was made in.
pub(super) type LastInsert = Option<(Value, Value)>;

/// Rewrites a `CompositeInsert`. An insertion into an aggregate becomes a store to a variable. A run of insertions
/// shares one variable, which is safe because a load is a snapshot.
pub(super) fn insert(c: &mut Cursor<'_>, inst: Value, last_insert: &mut LastInsert) -> Value {
    let ([part, composite], ty) = (operands(c, inst), c.ty(inst));
    let indices: SmallVec<[u32; 4]> = c.literals(inst).into();
    if ty.is_vector() {
        let mut lanes = lanes_of(c, composite);
        lanes[indices[0] as usize] = source_of(c, part);
        return from_lanes(c, &lanes);
    }
    let variable = match c.op(composite) {
        _ if let Some((_, variable)) = last_insert.filter(|&(result, _)| result == composite) => variable,
        Op::Undef => c.temporary(ty),
        _ => c.spill(composite),
    };
    let path: Path = indices.iter().map(|&index| c.int(index)).collect();
    let pointer = c.chain(variable, &path);
    c.store(pointer, part);
    last_insert.insert((c.load(variable), variable)).0
}

pub(super) fn dynamic_lane(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (vector, position) = (c.arg(inst, 0), c.args(inst).len() - 1);
    let (index, lanes) = (c.arg(inst, position), c.ty(vector).lanes());
    let constant = c.index(index).map(|lane| lane.min(lanes - 1));
    match (c.op(inst), constant) {
        (Op::VectorExtractDynamic, Some(lane)) => Some(c.extract(vector, lane)),
        (Op::VectorExtractDynamic, None)
            if !c.can(Capabilities::GENERAL_LOOPS) || c.avoids(Workarounds::FXC_DYNAMIC_LOADS) =>
        {
            let parts = c.lanes(vector);
            Some((1..).zip(&parts[1..]).fold(parts[0], |others, (lane, &part)| {
                let is_chosen = c.compare(Op::IEqual, index, lane);
                c.select(is_chosen, part, others)
            }))
        }
        (Op::VectorExtractDynamic, None) => {
            convert_operand(c, inst, position, Scalar::int(32, c.ty(index).is_signed()));
            None
        }
        (_, Some(lane)) => Some(c.emit_with(Op::CompositeInsert, c.ty(inst), &[c.arg(inst, 1), vector], &[lane])),
        (_, None) => {
            let numbers: Path = (0..lanes).map(|lane| c.splat_bits(c.ty(index), lane.into())).collect();
            let (numbers, indices, scalars) =
                (c.vector(&numbers), c.splat(index, lanes), c.splat(c.arg(inst, 1), lanes));
            let is_chosen = c.compare(Op::IEqual, indices, numbers);
            Some(c.select(is_chosen, scalars, vector))
        }
    }
}

pub(super) fn select(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let [condition, accept, reject] = operands(c, inst);
    if let Some(bits) = c.bits(condition) {
        return Some(if bits == 0 { reject } else { accept });
    }
    let ty = c.ty(inst);
    let one = if ty.scalar() == Scalar::F32 { 1f32.to_bits().into() } else { 1 };
    let is_filled = |value, bits| (0..ty.lanes()).all(|lane| c.lane_bits(value, lane) == Some(bits));
    if ty.bits() == 32
        && ty.with_scalar(Scalar::Bool) == c.ty(condition)
        && is_filled(accept, one)
        && is_filled(reject, 0)
        && c.inherited != Flags::SPECIALIZED
    {
        return Some(c.emit(Op::BoolToNumber, ty, &[condition]));
    }
    if c.op(condition) == Op::Splat {
        c.args_mut(inst)[0] = c.arg(condition, 0);
    }
    let needed = if ty.is_float() { Capabilities::FLOAT_SELECT } else { Capabilities::INTEGER_SELECT };
    if c.ty(c.arg(inst, 0)).is_vector() && !c.can(needed) {
        return Some(c.by_lane([condition, accept, reject], |c, [condition, accept, reject]| {
            c.select(condition, accept, reject)
        }));
    }
    (!ty.is_numeric() && !c.types.traits(ty).intersects(Traits::REFERENCE)).then(|| {
        let variable = c.spill(reject);
        c.when(condition, |c| c.store(variable, accept));
        c.load(variable)
    })
}

#[inline(always)]
pub(super) fn has_legal_indices(c: &Cursor<'_>, chain: Value) -> bool {
    let Some((&base, indices)) = c.args(chain).split_first() else { return false };
    let step = |ty: Type, &index: &Value| {
        let number = if c.op(index) == Op::Constant { c.literal(index, 0) } else { 0 };
        (matches!(c.ty(index), Type::INT | Type::UINT) && number < 1 << 31)
            .then(|| c.types.existing_part(ty, number))?
    };
    indices.iter().try_fold(c.pointee(base), step).is_some()
}

/// Converts run-time indices to 32 bits, and brings constant ones into range. A constant that is out of range is
/// undefined in SPIR-V, but an error in both languages.
pub(super) fn legalize_indices(c: &mut Cursor<'_>, chain: Value) -> Option<Value> {
    let mut ty = c.pointee(c.arg(chain, 0));
    for position in 1..c.args(chain).len() {
        let index = c.arg(chain, position);
        match (c.index(index), c.types.part_count(ty)) {
            _ if position == 1 && c.is_indexed_by_address(c.arg(chain, 0)) => {}
            (Some(number), Some(count)) if number >= count => c.args_mut(chain)[position] = c.int(count - 1),
            (Some(0x8000_0000..), None) => c.args_mut(chain)[position] = c.int(0),
            (None, _) if c.ty(index).bits() != 32 => convert_operand(c, chain, position, Type::INT.scalar()),
            _ => {}
        }
        ty = c.part_type(ty, c.arg(chain, position));
    }
    None
}

#[inline(always)]
pub(super) fn may_select_parts(c: &Cursor<'_>) -> bool {
    (c.avoids(Workarounds::DXC_TRANSPOSED_INDEX) & c.traits.contains(Traits::ROW_MAJOR))
        | c.avoids(Workarounds::FXC_DYNAMIC_LOADS)
}

/// Loads each part that a run-time index may pick, and selects among them, where HLSL's compilers get the index wrong.
pub(super) fn select_part(c: &mut Cursor<'_>, load: Value) -> Option<Value> {
    let pointer = c.arg(load, 0);
    let (root, misreads_parts) =
        (c.root(pointer), c.avoids(Workarounds::FXC_DYNAMIC_LOADS) && c.can(Capabilities::GENERAL_LOOPS));
    let may_be_transposed =
        c.types.traits(c.pointee(root)).contains(Traits::ROW_MAJOR) && c.memory(pointer) == Memory::Constant;
    let place = (pointer != root && (misreads_parts || may_be_transposed)).then(|| c.place(pointer))?;
    // FXC sees through a shadow to the input registers, where it may fail to index anything but the vertices.
    let is_input = c.global(root).is_some_and(|port| port.class == StorageClass::Input);
    let has_vertices = c.interface.vertex_arrays.contains(&root);
    let is_varying = |ty: Type| is_input && !(has_vertices && ty == c.pointee(root));
    // In a constant buffer each column has a register of its own, which an index picks directly.
    let is_buffer =
        c.global(root).is_some_and(|own| matches!(own.class, StorageClass::Uniform | StorageClass::PushConstant));
    let has_registers = |ty: Type| ty.is_matrix() && ty.bits() == 32 && is_buffer && !may_be_transposed;
    let is_unsafe = |ty: Type| {
        (misreads_parts && ((ty.is_numeric() && !has_registers(ty)) || is_varying(ty)))
            || (may_be_transposed && ty.is_matrix() && ty.lanes() != ty.columns())
    };
    let indexed = |ty: &mut Type, &index: &Value| Some((std::mem::replace(ty, c.part_type(*ty, index)), index));
    let mut steps = place.path.iter().scan(c.pointee(place.root), indexed).enumerate();
    let (depth, (whole, index)) = steps.find(|&(_, (ty, index))| c.bits(index).is_none() && is_unsafe(ty))?;
    (0..c.types.part_count(whole)?).fold(None, |others, part| {
        let mut path = place.path.clone();
        path[depth] = c.int(part);
        let pointer = c.chain(place.root, &path);
        let value = c.load(pointer);
        Some(others.map_or(value, |others| {
            let is_chosen = c.compare(Op::IEqual, index, i64::from(part));
            c.select(is_chosen, value, others)
        }))
    })
}

/// Whether `load` is among the last few instructions emitted, and nothing can have written memory since.
pub(super) fn is_fresh(c: &Cursor<'_>, load: Value) -> bool {
    let stops = |&&inst: &&Value| {
        inst == load
            || c.op(inst) == Op::Call
            || !(c.op(inst).effects() & !(Effects::READ | Effects::LANES | Effects::DERIVATIVE)).is_empty()
    };
    c.out.iter().rev().take(32).find(stops) == Some(&load)
}
