//! In shader model 3, FXC expands a dot product of two lanes after it has allocated the registers. In a shader with loops,
//! its unoptimised code may take a register that is still in use for that. So there, every operation that contains such a
//! product is written out. Test: `pairs-after-loop.frag`.

use spvx_ir::{Op, Path, Result, Value};

use crate::builder::{Builder, Step};

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.is_direct3d9() || !b.ops.contains(Op::Loop) {
        return Ok(());
    }
    b.rewrite_all_where(&sums_two_lanes, |b, inst| Ok(Step::Replace(write_out(b, inst))))
}

fn sums_two_lanes(b: &Builder<'_>, inst: Value) -> bool {
    use Op::*;
    let summed = match b.op(inst) {
        Dot | Length | Distance | Normalize | Reflect | Refract | Any | VectorTimesMatrix => b.arg(inst, 0),
        MatrixTimesVector | MatrixTimesMatrix => b.arg(inst, 1),
        _ => return false,
    };
    b.ty(summed).lanes() == 2
}

fn write_out(b: &mut Builder<'_>, inst: Value) -> Value {
    let (ty, x, y) = (b.ty(inst), b.arg(inst, 0), b.arg(inst, b.args(inst).len().min(2) - 1));
    match b.op(inst) {
        Op::Any => {
            let lanes = b.lanes(x);
            b.binary(Op::LogicalOr, lanes[0], lanes[1])
        }
        Op::Length => length(b, x),
        Op::Distance => {
            let difference = b.binary(Op::FSub, x, y);
            length(b, difference)
        }
        Op::Normalize => {
            let square = dot(b, x, x);
            let factor = b.unary(Op::InverseSqrt, square);
            scale(b, x, factor)
        }
        Op::Reflect => {
            let along = dot(b, x, y);
            let twice = b.binary(Op::FMul, along, 2.0);
            let step = scale(b, y, twice);
            b.binary(Op::FSub, x, step)
        }
        // A third lane of zeros changes nothing, and the product of three is an instruction of its own.
        Op::Refract => {
            let zero = b.operand(ty.component(), 0.0);
            let [incident, normal] = [x, y].map(|pair| b.emit(Op::CompositeConstruct, ty.with_lanes(3), &[pair, zero]));
            let refracted = b.emit(Op::Refract, ty.with_lanes(3), &[incident, normal, b.arg(inst, 2)]);
            b.resize(refracted, 2)
        }
        Op::VectorTimesMatrix => by_column(b, inst, |b, column| dot(b, x, column)),
        Op::MatrixTimesVector => combine_columns(b, x, y),
        Op::MatrixTimesMatrix => by_column(b, inst, |b, column| combine_columns(b, x, column)),
        _ => dot(b, x, y),
    }
}

fn dot(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    b.support("dot_of_pairs", ["x", "y"], [x, y], |b, [x, y]| {
        let products = b.binary(Op::FMul, x, y);
        let lanes = b.lanes(products);
        b.binary(Op::FAdd, lanes[0], lanes[1])
    })
}

fn length(b: &mut Builder<'_>, x: Value) -> Value {
    let square = dot(b, x, x);
    b.unary(Op::Sqrt, square)
}

fn scale(b: &mut Builder<'_>, vector: Value, factor: Value) -> Value {
    b.emit(Op::VectorTimesScalar, b.ty(vector), &[vector, factor])
}

fn combine_columns(b: &mut Builder<'_>, matrix: Value, weights: Value) -> Value {
    let [first, second] = [0, 1].map(|index| {
        let (column, weight) = (b.extract(matrix, index), b.extract(weights, index));
        scale(b, column, weight)
    });
    b.binary(Op::FAdd, first, second)
}

/// The result of a product, with one part for each column of its right operand.
fn by_column(b: &mut Builder<'_>, product: Value, part: impl Fn(&mut Builder<'_>, Value) -> Value) -> Value {
    let (matrix, columns) = (b.arg(product, 1), b.ty(b.arg(product, 1)).columns());
    let of_column = |index| {
        let column = b.extract(matrix, index);
        part(b, column)
    };
    let parts: Path = (0..columns).map(of_column).collect();
    b.emit(Op::CompositeConstruct, b.ty(product), &parts)
}
