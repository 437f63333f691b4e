//! Applies each operation on long vectors, which are decoded as arrays, to one component at a time.
//!
//! ```text
//! before:  float sum[5] = a + b;
//! after:   float sum[5] = float[5](a[0] + b[0], a[1] + b[1], ..);
//! ```

use smallvec::SmallVec;
use spvx_ir::{Error, Flags, Member, Name, Op, OrFault, Path, Qualifiers, Result, Scalar, Type, Value};

use crate::rewrite::{Cursor, Step};

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.ops.contains(Op::OnLongVectors) {
        return Ok(());
    }
    c.rewrite_all_where(&|c, inst| c.op(inst) == Op::OnLongVectors, |c, inst| {
        let (mut literals, args) = (SmallVec::<[u32; 8]>::from(c.literals(inst)), Path::from(c.args(inst)));
        let op = literals.pop().and_then(Op::from_number).unwrap_or(Op::Unknown);
        let start = c.out.len();
        c.inherited = c[inst].flags & Flags::PRECISE;
        let result = expand(c, op, c.ty(inst), &args, &literals)?;
        c.inherited = Flags::empty();
        // The decoder could not check the operation, so its parts are checked here.
        let is_sound = c.ty(result) == c.ty(inst) && c.out[start..].iter().all(|&part| spvx_ir::check(c, part).is_ok());
        if is_sound { Ok(Step::Replace(result)) } else { Err(misfit(c)) }
    })?;
    c.summarize_calls()
}

fn misfit(c: &Cursor<'_>) -> Error {
    Error::invalid(c.origin, "the operands and the result type do not fit together")
}

fn expand(c: &mut Cursor<'_>, op: Op, ty: Type, args: &[Value], literals: &[u32]) -> Result<Value> {
    let is_long = |&arg: &Value| c.types.is_array(c.ty(arg));
    if args.iter().any(|arg| {
        !(c.ty(*arg).columns() == 1 || c.is_pointer(*arg) || (is_long(arg) && component(c, *arg).is_scalar()))
    }) {
        return Err(misfit(c));
    }
    Ok(match (op, args) {
        (Op::Splat, &[scalar]) => c.assemble(ty, &mut |_, _| Ok(scalar))?,
        (Op::CompositeConstruct, []) => c.zero(ty),
        (Op::CompositeConstruct | Op::VectorShuffle | Op::Swizzle, _) => {
            let all = components(c, args)?;
            let pick = |&index: &u32| all.get(index as usize).or(all.first()).copied();
            let picked: Path =
                if op == Op::CompositeConstruct { all.clone() } else { literals.iter().filter_map(pick).collect() };
            c.emit(Op::CompositeConstruct, ty, &picked)
        }
        (Op::Bitcast, &[value]) if component(c, value).bits() != c.types.part(ty, 0).unwrap_or(ty).bits() => {
            regroup(c, value, ty)?
        }
        (Op::VectorExtractDynamic, &[vector, index]) if is_long(&vector) => {
            let source = c.indexable(vector);
            c.part_of(source, index)
        }
        (Op::VectorInsertDynamic, &[vector, scalar, index]) if is_long(&vector) => {
            let variable = c.spill(vector);
            let element = c.chain(variable, &[index]);
            c.store(element, scalar);
            c.load(variable)
        }
        (Op::Any, _) => reduce(c, Op::LogicalOr, ty, 0, args, |_, parts| parts[0])?,
        (Op::All, _) => reduce(c, Op::LogicalAnd, ty, 1, args, |_, parts| parts[0])?,
        (Op::GroupAllEqual, _) => reduce(c, Op::LogicalAnd, ty, 1, args, |c, parts| c.emit(op, ty, parts))?,
        (Op::GroupPartition, _) => {
            reduce(c, Op::BitwiseAnd, ty, u32::MAX.into(), args, |c, parts| c.emit(op, ty, parts))?
        }
        (Op::VectorTimesScalar, _) => each(c, Op::FMul, ty, args, &[])?,
        (Op::Dot | Op::Length | Op::Distance | Op::Normalize | Op::FaceForward | Op::Reflect | Op::Refract, _) => {
            geometric(c, op, args)?
        }
        (Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat, _) => {
            return Err(c.unsupported("spvx cannot translate an integer dot product of long vectors"));
        }
        _ if c.types.is_struct(ty) => pairs(c, op, ty, args)?,
        _ => each(c, op, ty, args, literals)?,
    })
}

fn component(c: &Cursor<'_>, value: Value) -> Type {
    c.types.part(c.ty(value), 0).unwrap_or(c.ty(value))
}

/// All the scalars of `values`, in order.
fn components(c: &mut Cursor<'_>, values: &[Value]) -> Result<Path> {
    let mut all = Path::new();
    for &value in values {
        let count = c.types.part_count(c.ty(value)).or(c.ty(value).is_scalar().then_some(1));
        let count = count.ok_or_else(|| {
            c.unsupported("the vector needs a fixed length here").with_help("fix its length with `--constant`")
        })?;
        c.check_growth()?;
        all.extend((0..count).map(|index| c.extract(value, index)));
    }
    Ok(all)
}

/// The operands of an operation, of which the long vectors can be indexed.
struct Sources(SmallVec<[(Value, bool); 4]>);

impl Sources {
    fn new(c: &mut Cursor<'_>, args: &[Value]) -> Self {
        let source = |&arg: &Value| if c.types.is_array(c.ty(arg)) { (c.indexable(arg), true) } else { (arg, false) };
        Self(args.iter().map(source).collect())
    }

    fn at(&self, c: &mut Cursor<'_>, index: Value) -> Path {
        self.0.iter().map(|&(source, is_long)| if is_long { c.part_of(source, index) } else { source }).collect()
    }
}

fn each(c: &mut Cursor<'_>, op: Op, ty: Type, args: &[Value], literals: &[u32]) -> Result<Value> {
    let element = c.types.part(ty, 0).filter(|_| c.types.is_array(ty)).ok_or_else(|| misfit(c))?;
    let sources = Sources::new(c, args);
    c.assemble(ty, &mut |c, index| {
        let mut parts = sources.at(c, index);
        // `Modf` and `Frexp` give a second result through a pointer, which has to be to a variable.
        let Some(whole) = parts.get(1).copied().filter(|&second| c.is_pointer(second)) else {
            return Ok(c.emit_with(op, element, &parts, literals));
        };
        let target = c.chain(whole, &[index]);
        parts[1] = c.temporary(c.pointee(target));
        let result = c.emit(op, element, &parts);
        let second = c.load(parts[1]);
        c.store(target, second);
        Ok(result)
    })
}

/// An operation that gives a struct of two vectors.
fn pairs(c: &mut Cursor<'_>, op: Op, ty: Type, args: &[Value]) -> Result<Value> {
    let vectors: SmallVec<[Type; 2]> = c.types.members(ty).iter().map(|member| member.ty).collect();
    if vectors.len() != 2 || !vectors.iter().all(|&own| c.types.is_array(own)) {
        return Err(misfit(c));
    }
    let members = [0, 1].map(|own| Member::new(c.types.part(vectors[own], 0).or_fault(c), Name::NONE));
    let pair = c.module.types.add_struct(Name::NONE, Qualifiers::empty(), c.origin, &members);
    let (sources, result, count) = (Sources::new(c, args), c.temporary(ty), c.count_of(vectors[0])?);
    c.repeat(count, |c, index| {
        let parts = sources.at(c, index);
        let both = c.emit(op, pair, &parts);
        for member in 0..2 {
            let (position, value) = (c.int(member), c.extract(both, member));
            let target = c.chain(result, &[position, index]);
            c.store(target, value);
        }
    });
    Ok(c.load(result))
}

/// Combines what `term` makes of each component, starting from a value that has the bits `first` in every lane.
fn reduce(
    c: &mut Cursor<'_>,
    combine: Op,
    ty: Type,
    first: u64,
    args: &[Value],
    term: impl Fn(&mut Cursor<'_>, &[Value]) -> Value,
) -> Result<Value> {
    let vector = args.first().map(|&arg| c.ty(arg)).filter(|&own| c.types.is_array(own) && ty.columns() == 1);
    let count = c.count_of(vector.ok_or_else(|| misfit(c))?)?;
    let (sources, first) = (Sources::new(c, args), c.splat_bits(ty, first));
    let total = c.spill(first);
    c.repeat(count, |c, index| {
        let parts = sources.at(c, index);
        let (own, earlier) = (term(c, &parts), c.load(total));
        let next = c.emit(combine, ty, &[earlier, own]);
        c.store(total, next);
    });
    Ok(c.load(total))
}

fn geometric(c: &mut Cursor<'_>, op: Op, args: &[Value]) -> Result<Value> {
    let is_sound = args.len() == op.operands().len() && args.iter().all(|&arg| component(c, arg).is_float());
    let (&vector, scalar) =
        args.first().filter(|_| is_sound).map(|first| (first, component(c, *first))).ok_or_else(|| misfit(c))?;
    let ty = c.ty(vector);
    let dot =
        |c: &mut Cursor<'_>, a, b| reduce(c, Op::FAdd, scalar, 0, &[a, b], |c, parts| c.emit(Op::FMul, scalar, parts));
    let length = |c: &mut Cursor<'_>, a| dot(c, a, a).map(|square| c.unary(Op::Sqrt, square));
    let apply = |c: &mut Cursor<'_>, op, args: &[Value]| each(c, op, ty, args, &[]);
    match op {
        Op::Dot => dot(c, vector, args[1]),
        Op::Length => length(c, vector),
        Op::Distance => apply(c, Op::FSub, args).and_then(|difference| length(c, difference)),
        Op::Normalize => length(c, vector).and_then(|length| apply(c, Op::FDiv, &[vector, length])),
        Op::FaceForward => {
            let (facing, opposite) = (dot(c, args[2], args[1])?, apply(c, Op::FNegate, &[vector])?);
            let faces = c.compare(Op::FOrdLessThan, facing, 0.0);
            apply(c, Op::Select, &[faces, vector, opposite])
        }
        Op::Reflect => {
            let along = dot(c, args[1], vector)?;
            let twice = c.binary(Op::FMul, along, 2.0);
            let change = apply(c, Op::FMul, &[twice, args[1]])?;
            apply(c, Op::FSub, &[vector, change])
        }
        _ if !c.ty(args[2]).is_scalar() => Err(misfit(c)),
        _ => {
            let (cosine, ratio, one) =
                (dot(c, args[1], vector)?, c.convert(args[2], scalar.scalar()), c.operand(scalar, 1.0));
            let (cosine_squared, ratio_squared) =
                (c.binary(Op::FMul, cosine, cosine), c.binary(Op::FMul, ratio, ratio));
            let sine_squared = c.binary(Op::FSub, one, cosine_squared);
            let bent = c.binary(Op::FMul, ratio_squared, sine_squared);
            let remainder = c.binary(Op::FSub, one, bent);
            let (scaled, root) = (c.binary(Op::FMul, ratio, cosine), c.unary(Op::Sqrt, remainder));
            let factor = c.binary(Op::FAdd, scaled, root);
            let (onward, back) = (apply(c, Op::FMul, &[ratio, vector])?, apply(c, Op::FMul, &[factor, args[1]])?);
            let (refracted, is_trapped) =
                (apply(c, Op::FSub, &[onward, back])?, c.compare(Op::FOrdLessThan, remainder, 0.0));
            let zero = c.zero(scalar);
            apply(c, Op::Select, &[is_trapped, zero, refracted])
        }
    }
}

/// A bit cast between vectors whose components differ in width. The first narrow components are the lowest bits.
fn regroup(c: &mut Cursor<'_>, value: Value, ty: Type) -> Result<Value> {
    let (from, to) = (component(c, value), c.types.part(ty, 0).unwrap_or(ty));
    if from.bits().min(to.bits()) == 0 {
        return Err(misfit(c));
    }
    let mut parts = components(c, &[value])?;
    // Each step halves or doubles the width, so that no vector needs more than two lanes.
    while let Some(bits) = parts.first().map(|&part| c.ty(part).bits()).filter(|&bits| bits != to.bits()) {
        let (mut next, unsigned) = (Path::new(), |bits| Type::of(Scalar::int(bits, false)));
        if bits > to.bits() {
            for part in parts {
                let halves = c.emit(Op::Bitcast, unsigned(bits / 2).with_lanes(2), &[part]);
                next.extend(c.lanes(halves));
            }
        } else {
            for halves in parts.as_chunks::<2>().0 {
                let halves = c.vector(halves);
                next.push(c.emit(Op::Bitcast, unsigned(2 * bits), &[halves]));
            }
        }
        parts = next;
    }
    parts.iter_mut().for_each(|part| *part = c.bitcast(*part, to));
    Ok(if ty.is_scalar() && parts.len() == 1 { parts[0] } else { c.emit(Op::CompositeConstruct, ty, &parts) })
}
