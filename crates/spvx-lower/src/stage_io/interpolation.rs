//! Interpolation at a chosen point, which works only on a whole, real input.

use spvx_ir::{Op, Path, Result, Scalar, Value};

use super::copies::Copies;
use crate::builder::{Builder, Step};

pub(crate) const INTERPOLATIONS: [Op; 4] =
    [Op::InterpolateAtVertexAMD, Op::InterpolateAtCentroid, Op::InterpolateAtSample, Op::InterpolateAtOffset];

/// Interpolates the vector in place of one of its lanes.
pub(super) fn take_whole_vectors(b: &mut Builder<'_>) -> Result<()> {
    if !b.ops.contains_any(&INTERPOLATIONS) {
        return Ok(());
    }
    b.rewrite_all(|b, inst| {
        let place = INTERPOLATIONS.contains(&b.op(inst)).then(|| b.place(b.arg(inst, 0)));
        let Some((place, (&lane, path))) = place.as_ref().and_then(|place| Some((place, place.path.split_last()?)))
        else {
            return Ok(Step::Keep);
        };
        let vector = b.chain(place.root, path);
        if !b.pointee(vector).is_vector() {
            return Ok(Step::Keep);
        }
        let whole = reaim(b, inst, vector);
        Ok(Step::Replace(b.emit(Op::VectorExtractDynamic, b.ty(inst), &[whole, lane])))
    })
}

/// Direct3D counts an offset in whole sixteenths of a pixel, from -8 to 7.
pub(super) fn snap_offsets(b: &mut Builder<'_>) -> Result<()> {
    if !b.ops.contains(Op::InterpolateAtOffset) {
        return Ok(());
    }
    b.rewrite_all(|b, inst| {
        if b.op(inst) == Op::InterpolateAtOffset {
            let offset = b.convert(b.arg(inst, 1), Scalar::F32);
            let scaled = b.binary(Op::FMul, offset, 16.0);
            let steps = b.unary(Op::Floor, scaled);
            b.args_mut(inst)[1] = b.ternary(Op::FClamp, steps, -8.0, 7.0);
        }
        Ok(Step::Keep)
    })
}

fn reaim(b: &mut Builder<'_>, inst: Value, pointer: Value) -> Value {
    let copy = b.reissue(inst, b.pointee(pointer));
    b.args_mut(copy)[0] = pointer;
    copy
}

/// Interpolates every port that the pointer may lead to, and selects among them.
pub(super) fn through_ports(b: &mut Builder<'_>, inst: Value, inputs: &Copies) -> Result<Step> {
    if !INTERPOLATIONS.contains(&b.op(inst)) {
        return Ok(Step::Keep);
    }
    let place = b.place(b.arg(inst, 0));
    let mut result = None;
    for leaf @ super::leaves::Leaf { port, .. } in inputs.leaves.iter().filter(|leaf| leaf.shadow == place.root) {
        let steps = place.path.iter().zip(&leaf.path);
        if steps.clone().any(|(&index, &step)| b.index(index).is_some_and(|index| index != step)) {
            continue;
        }
        let (whole, first) = (reaim(b, inst, *port), leaf.attributes.component);
        let lanes: Path = (first..first + leaf.ty.lanes()).map(|lane| b.extract(whole, lane)).collect();
        let value = b.vector(&lanes);
        let mut value = b.convert(value, leaf.ty.scalar());
        if let Some(others) = result {
            for (&index, &step) in steps {
                let is_chosen = b.compare(Op::IEqual, index, i64::from(step));
                value = b.select(is_chosen, value, others);
            }
        }
        result = Some(value);
    }
    Ok(result.map_or(Step::Keep, Step::Replace))
}
