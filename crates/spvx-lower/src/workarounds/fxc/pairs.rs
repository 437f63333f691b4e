//! In shader model 3, FXC expands a dot product of two lanes after it has allocated the registers. In a shader with
//! loops, its unoptimised code may overwrite a live register in that expansion. So in such a shader, every operation
//! that contains such a product is written out. Test: `pairs-after-loop.frag`.
//!
//! ```text
//! before:  dot(a.xy, b.xy)
//! after:   dot_of_pairs(a.xy, b.xy)    (a support function: p = x * y;  return p.x + p.y;)
//! ```

use spvx_ir::{Op, Path, Result, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_PAIRS) || !c.ops.contains(Op::Loop) {
        return Ok(());
    }
    c.rewrite_all_where(&sums_two_lanes, |c, inst| Ok(Step::Replace(write_out(c, inst))))?;
    c.update_calls()
}

fn sums_two_lanes(c: &Cursor<'_>, inst: Value) -> bool {
    use Op::*;
    let summed = match c.op(inst) {
        Dot | Length | Distance | Normalize | Reflect | Refract | Any | VectorTimesMatrix => c.arg(inst, 0),
        MatrixTimesVector | MatrixTimesMatrix => c.arg(inst, 1),
        _ => return false,
    };
    c.ty(summed).lanes() == 2
}

fn write_out(c: &mut Cursor<'_>, inst: Value) -> Value {
    let (ty, x, y) = (c.ty(inst), c.arg(inst, 0), c.arg(inst, c.args(inst).len().min(2) - 1));
    match c.op(inst) {
        Op::Any => {
            let lanes = c.lanes(x);
            c.binary(Op::LogicalOr, lanes[0], lanes[1])
        }
        Op::Length => length(c, x),
        Op::Distance => {
            let difference = c.binary(Op::FSub, x, y);
            length(c, difference)
        }
        Op::Normalize => {
            let square = dot(c, x, x);
            let factor = c.unary(Op::InverseSqrt, square);
            scale(c, x, factor)
        }
        Op::Reflect => {
            let along = dot(c, x, y);
            let twice = c.binary(Op::FMul, along, 2.0);
            let step = scale(c, y, twice);
            c.binary(Op::FSub, x, step)
        }
        // A third lane of zeros changes nothing, and a dot product of three lanes is one instruction, which FXC does
        // not expand.
        Op::Refract => {
            let zero = c.operand(ty.component(), 0.0);
            let [incident, normal] = [x, y].map(|pair| c.emit(Op::CompositeConstruct, ty.with_lanes(3), &[pair, zero]));
            let refracted = c.emit(Op::Refract, ty.with_lanes(3), &[incident, normal, c.arg(inst, 2)]);
            c.resize(refracted, 2)
        }
        Op::VectorTimesMatrix => by_column(c, inst, |c, column| dot(c, x, column)),
        Op::MatrixTimesVector => combine_columns(c, x, y),
        Op::MatrixTimesMatrix => by_column(c, inst, |c, column| combine_columns(c, x, column)),
        _ => dot(c, x, y),
    }
}

fn dot(c: &mut Cursor<'_>, x: Value, y: Value) -> Value {
    c.support("dot_of_pairs", ["x", "y"], [x, y], |c, [x, y]| {
        let products = c.binary(Op::FMul, x, y);
        let lanes = c.lanes(products);
        c.binary(Op::FAdd, lanes[0], lanes[1])
    })
}

fn length(c: &mut Cursor<'_>, x: Value) -> Value {
    let square = dot(c, x, x);
    c.unary(Op::Sqrt, square)
}

fn scale(c: &mut Cursor<'_>, vector: Value, factor: Value) -> Value {
    c.emit(Op::VectorTimesScalar, c.ty(vector), &[vector, factor])
}

fn combine_columns(c: &mut Cursor<'_>, matrix: Value, weights: Value) -> Value {
    let [first, second] = [0, 1].map(|index| {
        let (column, weight) = (c.extract(matrix, index), c.extract(weights, index));
        scale(c, column, weight)
    });
    c.binary(Op::FAdd, first, second)
}

/// The result of a product, with one part for each column of its right operand.
fn by_column(c: &mut Cursor<'_>, product: Value, part: impl Fn(&mut Cursor<'_>, Value) -> Value) -> Value {
    let (matrix, columns) = (c.arg(product, 1), c.ty(c.arg(product, 1)).columns());
    let of_column = |index| {
        let column = c.extract(matrix, index);
        part(c, column)
    };
    let parts: Path = (0..columns).map(of_column).collect();
    c.emit(Op::CompositeConstruct, c.ty(product), &parts)
}
