//! Holds a 64-bit integer as two words, the low one first, on targets that lack the type. A vector becomes a struct.
//!
//! Every operation is first built from 32-bit ones, between bit casts from and to a pair of words. Then the types change,
//! and those casts are left with nothing to do.
//!
//! ```text
//! before:  uint64_t z = x + y;
//! after:   uvec2 z = long_add(x, y);
//! ```

mod arithmetic;

use spirv::GroupOperation;
use spvx_ir::{Member, Name, Op, OrFault, Path, Qualifiers, Result, Scalar, Traits, Type, Value};

use super::operations::subgroups::{combine_by_loop, partition_by_loop};
use super::operations::{expand_wide, move_into_functions};
use crate::rewrite::{Cursor, Retyper, Step};

const PAIR: Type = Type::vector(Scalar::U32, 2);

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    // Arithmetic on an address has 64 bits, whether or not the module has such integers.
    if !c.traits.intersects(Traits::INT64 | Traits::ADDRESS) || !c.target.profile.widened.contains(Traits::INT64) {
        return Ok(());
    }
    move_into_functions(c, |c, value| c.op(value) != Op::SpecConstant && touches_long(c, value))?;
    let concerns = |c: &Cursor<'_>, inst| {
        touches_long(c, inst) || c.args(inst).iter().chain([&inst]).any(|&own| picks_lane(c, own))
    };
    c.rewrite_all_where(&concerns, |c, inst| c.until_legal(inst, &concerns, &mut visit))?;

    for value in c.values() {
        if c.op(value) == Op::Constant && is_long(c.ty(value)) {
            let words = constant_words(c, c.bits(value).or_fault(c));
            c.redefine(value, Op::ConstantComposite, &words, &[]);
        }
    }
    let structs = [2, 3, 4].map(|lanes| {
        let members = ["x", "y", "z", "w"].map(|name| Member::new(PAIR, c.add_name(name)));
        let name = c.add_name(&format!("Long{lanes}"));
        c.module.types.add_struct(name, Qualifiers::empty(), c.origin, &members[..lanes])
    });
    let change = |_: &mut Cursor<'_>, ty: Type| match ty.lanes() {
        _ if !is_long(ty) => ty,
        1 => PAIR,
        lanes => structs[lanes as usize - 2],
    };
    Retyper::new(Traits::INT64, change).apply(c, |_, _| false);
    c.module.traits.remove(Traits::INT64);
    c.update_calls()
}

fn is_long(ty: Type) -> bool {
    ty.is_int() && ty.bits() == 64
}

fn touches_long(c: &Cursor<'_>, inst: Value) -> bool {
    is_long(c.ty(inst)) || c.args(inst).iter().any(|&arg| is_long(c.ty(arg)))
}

fn constant_words(c: &mut Cursor<'_>, bits: u64) -> [Value; 2] {
    [c.uint(bits as u32), c.uint((bits >> 32) as u32)]
}

/// The two words of a scalar.
fn words(c: &mut Cursor<'_>, value: Value) -> Value {
    if let Some(bits) = c.bits(value) {
        let parts = constant_words(c, bits);
        return c.constant_composite(PAIR, &parts);
    }
    match c.args(value) {
        &[pair] if c.op(value) == Op::Bitcast && c.ty(pair) == PAIR && c[value].name == Name::NONE => pair,
        _ => c.bitcast(value, PAIR),
    }
}

/// A lane of a vector, or a scalar itself. That of a constant is a constant.
fn lane(c: &mut Cursor<'_>, value: Value, index: u32) -> Value {
    match c.lane_bits(value, index) {
        Some(bits) => c.splat_bits(c.ty(value).component(), bits),
        None => c.extract(value, index),
    }
}

fn lanes(c: &mut Cursor<'_>, values: &[Value]) -> Path {
    let mut all = Path::new();
    for &value in values {
        all.extend((0..c.ty(value).lanes()).map(|index| lane(c, value, index)));
    }
    all
}

fn visit(c: &mut Cursor<'_>, inst: Value) -> Result<Step> {
    let (op, ty, args) = (c.op(inst), c.ty(inst), Path::from(c.args(inst)));
    let has_vector = args.iter().any(|&arg| c.ty(arg).is_vector());
    Ok(Step::Replace(match op {
        Op::AccessChain if picks_lane(c, inst) => return Ok(Step::Remove),
        Op::Load | Op::Store if picks_lane(c, args[0]) => return by_constant_lane(c, inst),
        _ if args.iter().any(|&arg| picks_lane(c, arg)) => return Err(refusal(c)),
        Op::AccessChain => {
            // An address keeps both of its words.
            let first = 1 + usize::from(c.is_indexed_by_address(args[0]));
            for position in (first..args.len()).filter(|&position| is_long(c.ty(args[position]))).collect::<Vec<_>>() {
                c.args_mut(inst)[position] = as_index(c, args[position]);
            }
            return Ok(Step::Keep);
        }
        Op::CompositeConstruct if ty.is_vector() && has_vector => {
            let parts = lanes(c, &args);
            c.vector(&parts)
        }
        Op::CompositeConstruct | Op::CompositeExtract | Op::CompositeInsert | Op::CopyObject | Op::CopyLogical => {
            return Ok(Step::Keep);
        }
        Op::Load | Op::Store | Op::Call | Op::ReturnValue | Op::Pin | Op::AtUse | Op::DebugPrintf => {
            return Ok(Step::Keep);
        }
        // The target has no tensors either, and that is the refusal to give.
        Op::TensorReadARM | Op::TensorWriteARM => return Ok(Step::Keep),
        Op::Select if ty.is_scalar() => return Ok(Step::Keep),
        Op::Bitcast if [ty, c.ty(args[0])].contains(&PAIR) => return Ok(Step::Keep),
        Op::Bitcast => bitcast(c, args[0], ty),
        Op::Splat => c.splat(args[0], ty.lanes()),
        Op::VectorShuffle | Op::Swizzle => {
            let all = lanes(c, &args);
            let picked: Path =
                c.literals(inst).iter().map(|&index| *all.get(index as usize).unwrap_or(&all[0])).collect();
            c.vector(&picked)
        }
        Op::VectorExtractDynamic | Op::VectorInsertDynamic => dynamic_lane(c, &args),
        Op::ReadClockKHR => {
            let pair = c.reissue(inst, PAIR);
            c.bitcast(pair, ty)
        }
        _ if op.is_atomic() => return Err(c.unsupported("the target lacks 64-bit atomics")),
        _ if let Some(expanded) = expand_wide(c, inst) => expanded,
        _ if op.is_subgroup() => across_lanes(c, inst)?,
        _ if !op.is_arithmetic() && !ty.is_numeric() || op.is_about_images() => return Err(refusal(c)),
        _ if ty.is_vector() => {
            let each = |index| {
                let operands: Path = args.iter().map(|&arg| lane(c, arg, index)).collect();
                c.emit(op, ty.component(), &operands)
            };
            let results: Path = (0..ty.lanes()).map(each).collect();
            c.vector(&results)
        }
        _ => arithmetic::lower(c, inst).ok_or_else(|| refusal(c))?,
    }))
}

fn refusal(c: &Cursor<'_>) -> spvx_ir::Error {
    c.unsupported("the target holds a 64-bit integer as two words, on which this instruction cannot work")
}

fn as_index(c: &mut Cursor<'_>, index: Value) -> Value {
    c.index(index).map(|number| c.int(number)).unwrap_or_else(|| c.convert(index, Scalar::I32))
}

/// Whether `pointer` leads to a lane of 64-bit integers that is chosen at run time, or lies beyond the last. A struct has
/// no such member.
fn picks_lane(c: &Cursor<'_>, pointer: Value) -> bool {
    let (Op::AccessChain, [.., index]) = (c.op(pointer), c.args(pointer)) else { return false };
    let has_no_member = |whole: Type| whole.is_vector() && c.index(*index).is_none_or(|lane| lane >= whole.lanes());
    is_long(c.pointee(pointer)) && has_no_member(around(c, pointer))
}

/// The type that the last index of an access chain leads into.
fn around(c: &Cursor<'_>, chain: Value) -> Type {
    let [base, path @ .., _] = c.args(chain) else { return Type::VOID };
    path.iter().fold(c.pointee(*base), |ty, &index| c.part_type(ty, index))
}

fn by_constant_lane(c: &mut Cursor<'_>, inst: Value) -> Result<Step> {
    let (mut place, whole) = (c.place(c.arg(inst, 0)), around(c, c.arg(inst, 0)));
    let index = place.path.pop().expect("the chain has an index");
    let selector = c.convert(index, Scalar::I32);
    c.dispatch(selector, &[0, 1, 2, 3][..whole.lanes() as usize], c.ty(inst), |c, index| {
        let path: Path = place.path.iter().copied().chain([c.int(index)]).collect();
        let (pointer, copy) = (c.chain(place.root, &path), c.reissue(inst, c.ty(inst)));
        c.args_mut(copy)[0] = pointer;
        Ok(copy)
    })
}

/// Extracts or inserts at an index that is the last of `args`.
fn dynamic_lane(c: &mut Cursor<'_>, args: &[Value]) -> Value {
    let (index, mut all) = (as_index(c, args[args.len() - 1]), lanes(c, &args[..1]));
    let mut picked = all[0];
    for (number, own) in (0..).zip(&mut all) {
        let is_there = c.compare(Op::IEqual, index, number);
        match *args {
            [_, inserted, _] => *own = c.select(is_there, inserted, *own),
            _ => picked = c.select(is_there, *own, picked),
        }
    }
    if args.len() == 3 { c.vector(&all) } else { picked }
}

/// Casts 64 bits at a time.
fn bitcast(c: &mut Cursor<'_>, source: Value, ty: Type) -> Value {
    let (all, from) = (lanes(c, &[source]), c.ty(source));
    let piece = |group: &[Value]| {
        let group = c.vector(group);
        let pair = if is_long(from) { words(c, group) } else { c.bitcast(group, PAIR) };
        c.bitcast(pair, ty.with_lanes(64 / ty.bits()))
    };
    let pieces: Path = all.chunks(64 / from.bits() as usize).map(piece).collect();
    c.vector(&pieces)
}

/// The subgroup operations that treat each bit alike work on the words. The others read each lane in turn.
fn across_lanes(c: &mut Cursor<'_>, inst: Value) -> Result<Value> {
    let (op, ty, value) = (c.op(inst), c.ty(inst), c.arg(inst, 0));
    if !is_long(c.ty(value)) {
        return Err(refusal(c));
    }
    if op == Op::GroupPartition {
        return Ok(partition_by_loop(c, value));
    }
    if op.is_subgroup_arithmetic() && !matches!(op, Op::GroupAnd | Op::GroupOr | Op::GroupXor) {
        let operation = GroupOperation::from_u32(c.literals(inst)[0]).ok_or_else(|| refusal(c))?;
        return Ok(combine_by_loop(c, inst, operation));
    }
    let mut all = lanes(c, &[value]);
    for own in &mut all {
        let (pair, copy) = (words(c, *own), c.reissue(inst, if ty.is_bool() { ty } else { PAIR }));
        c.args_mut(copy)[0] = pair;
        *own = if ty.is_bool() { copy } else { c.bitcast(copy, ty.component()) };
    }
    Ok(match ty.is_bool() {
        true => all[1..].iter().fold(all[0], |both, &own| c.binary(Op::LogicalAnd, both, own)),
        false => c.vector(&all),
    })
}
