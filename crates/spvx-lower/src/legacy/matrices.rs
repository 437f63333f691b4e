//! Holds a matrix that is not square in the least square one that fits it, with zeros in the rest.

use spvx_ir::{Op, Path, Result, Traits, Type, Value};

use crate::Abilities;
use crate::builder::{Builder, Retyper, Step};

fn square(ty: Type) -> Type {
    let size = ty.lanes().max(ty.columns());
    if ty.is_matrix() { Type::matrix(ty.with_lanes(size), size) } else { ty }
}

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.can(Abilities::NON_SQUARE_MATRICES) || !b.traits.contains(Traits::NON_SQUARE_MATRIX) {
        return Ok(());
    }
    let originals =
        Retyper::new(Traits::NON_SQUARE_MATRIX, |_: &mut Builder<'_>, ty| square(ty)).apply(b, |_, _| false);
    for value in b.values() {
        if b.op(value) == Op::ConstantComposite && originals.of(value) != b.ty(value) && b.ty(value).is_matrix() {
            pad_constant(b, value);
        }
    }
    b.rewrite_all(visit)
}

fn pad_constant(b: &mut Builder<'_>, matrix: Value) {
    let ty = b.ty(matrix);
    let column = |index: u32| {
        let old = b.args(matrix).get(index as usize).copied();
        let lane = |lane| b.splat_bits(ty.component(), old.and_then(|old| b.lane_bits(old, lane)).unwrap_or(0));
        let lanes: Path = (0..ty.lanes()).map(lane).collect();
        b.constant_composite(ty.column(), &lanes)
    };
    let columns: Path = (0..ty.columns()).map(column).collect();
    b.redefine(matrix, Op::ConstantComposite, &columns, &[]);
}

/// A vector or a square matrix, cut or padded to `size`.
fn resized(b: &mut Builder<'_>, value: Value, size: u32) -> Value {
    let ty = b.ty(value);
    if !ty.is_matrix() || ty.lanes() == size {
        return if ty.is_vector() { b.resize(value, size) } else { value };
    }
    let columns: Path = (0..ty.columns().min(size)).map(|index| b.extract(value, index)).collect();
    from_columns(b, Type::matrix(ty.with_lanes(size), size), &columns)
}

fn from_columns(b: &mut Builder<'_>, ty: Type, given: &[Value]) -> Value {
    let mut columns: Path = given.iter().map(|&column| b.resize(column, ty.lanes())).collect();
    columns.resize(ty.columns() as usize, b.zero(ty.column()));
    b.emit(Op::CompositeConstruct, ty, &columns)
}

fn visit(b: &mut Builder<'_>, inst: Value) -> Result<Step> {
    let (op, ty, args) = (b.op(inst), b.ty(inst), Path::from(b.args(inst)));
    let part_at = |b: &Builder<'_>, whole: Value| {
        b.literals(inst).iter().fold(b.ty(whole), |ty, &index| b.types.part(ty, index).unwrap_or(Type::VOID))
    };
    let padded = match op {
        Op::AccessChain => return Ok(Step::Replace(b.chain(args[0], &args[1..]))),
        Op::Load if b.pointee(args[0]) != ty => b.load(args[0]),
        Op::CompositeExtract if part_at(b, args[0]) != ty => b.reissue(inst, part_at(b, args[0])),
        Op::CompositeConstruct if ty.is_matrix() => from_columns(b, ty, &args),
        Op::Store | Op::CompositeInsert => {
            let (position, place) = if op == Op::Store { (1, b.pointee(args[0])) } else { (0, part_at(b, args[1])) };
            b.args_mut(inst)[position] = resized(b, args[position], place.lanes());
            return Ok(Step::Keep);
        }
        Op::MatrixTimesVector | Op::VectorTimesMatrix | Op::MatrixTimesMatrix | Op::OuterProduct => {
            let size = args.iter().fold(ty.lanes(), |size, &arg| size.max(b.ty(arg).lanes()));
            let args: Path = args.iter().map(|&arg| resized(b, arg, size)).collect();
            b.emit(
                op,
                if ty.is_matrix() { Type::matrix(ty.with_lanes(size), size) } else { ty.with_lanes(size) },
                &args,
            )
        }
        Op::Call => {
            let parameters = &b.module.functions[b.callee(inst)].parameters;
            if args.iter().zip(parameters).any(|(&arg, &parameter)| b.is_pointer(arg) && b.ty(arg) != b.ty(parameter)) {
                return Err(
                    b.unsupported("the target cannot pass a column of a matrix that is not square by reference")
                );
            }
            return Ok(Step::Keep);
        }
        _ => return Ok(Step::Keep),
    };
    Ok(Step::Replace(resized(b, padded, ty.lanes())))
}
