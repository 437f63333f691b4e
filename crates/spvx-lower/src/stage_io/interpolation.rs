//! The targets can interpolate only a whole input at a chosen point, and not one of its lanes. Direct3D also takes the
//! offset of that point only in whole sixteenths of a pixel.
//!
//! ```text
//! before:  interpolateAtCentroid(v.y)
//! after:   interpolateAtCentroid(v).y
//! ```

use spvx_ir::{Op, Path, Qualifiers, Result, Scalar, Value};

use super::copies::Copies;
use crate::rewrite::{Cursor, Step};
use crate::target::{INTERPOLATIONS, Policies};

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if c.follows(Policies::PORTS_IN_SIGNATURE) {
        snap_offsets(c)?;
    }
    take_whole_vectors(c)
}

/// Interpolates the vector in place of one of its lanes.
fn take_whole_vectors(c: &mut Cursor<'_>) -> Result<()> {
    if !c.ops.contains_any(&INTERPOLATIONS) {
        return Ok(());
    }
    c.rewrite_all(|c, inst| {
        let place = INTERPOLATIONS.contains(&c.op(inst)).then(|| c.place(c.arg(inst, 0)));
        let Some((place, (&lane, path))) = place.as_ref().and_then(|place| Some((place, place.path.split_last()?)))
        else {
            return Ok(Step::Keep);
        };
        let vector = c.chain(place.root, path);
        if !c.pointee(vector).is_vector() {
            return Ok(Step::Keep);
        }
        let whole = reaim(c, inst, vector);
        Ok(Step::Replace(c.emit(Op::VectorExtractDynamic, c.ty(inst), &[whole, lane])))
    })
}

/// Direct3D counts an offset in whole sixteenths of a pixel, from -8 to 7.
fn snap_offsets(c: &mut Cursor<'_>) -> Result<()> {
    if !c.ops.contains(Op::InterpolateAtOffset) {
        return Ok(());
    }
    c.rewrite_all(|c, inst| {
        if c.op(inst) == Op::InterpolateAtOffset {
            let offset = c.convert(c.arg(inst, 1), Scalar::F32);
            let scaled = c.binary(Op::FMul, offset, 16.0);
            let steps = c.unary(Op::Floor, scaled);
            c.args_mut(inst)[1] = c.ternary(Op::FClamp, steps, -8.0, 7.0);
        }
        Ok(Step::Keep)
    })
}

fn reaim(c: &mut Cursor<'_>, inst: Value, pointer: Value) -> Value {
    let copy = c.reissue(inst, c.pointee(pointer));
    c.args_mut(copy)[0] = pointer;
    copy
}

/// Interpolates every port that the pointer may lead to, and selects among them.
pub(super) fn through_ports(c: &mut Cursor<'_>, inst: Value, inputs: &Copies) -> Result<Step> {
    if !INTERPOLATIONS.contains(&c.op(inst)) {
        return Ok(Step::Keep);
    }
    let place = c.place(c.arg(inst, 0));
    let mut leaves = inputs.leaves.iter().filter(|leaf| leaf.shadow == place.root).peekable();
    if leaves.peek().is_none() {
        return Ok(Step::Keep);
    }
    let mut result = None;
    for leaf @ super::leaves::Leaf { port, .. } in leaves {
        let steps = place.path.iter().zip(&leaf.path);
        if steps.clone().any(|(&index, &step)| c.index(index).is_some_and(|index| index != step)) {
            continue;
        }
        // A flat input has one value at every point, and Direct3D takes no other interpolation of it.
        let is_flat = c.op(inst) != Op::InterpolateAtVertexAMD && c.declaration(*port).attributes.has(Qualifiers::FLAT);
        let (whole, first) = (if is_flat { c.load(*port) } else { reaim(c, inst, *port) }, leaf.attributes.component);
        let lanes: Path = (first..first + leaf.ty.lanes()).map(|lane| c.extract(whole, lane)).collect();
        let value = c.vector(&lanes);
        let mut value = c.convert(value, leaf.ty.scalar());
        if let Some(others) = result {
            for (&index, &step) in steps {
                let is_chosen = c.compare(Op::IEqual, index, i64::from(step));
                value = c.select(is_chosen, value, others);
            }
        }
        result = Some(value);
    }
    // An index beyond the end leads to no port, and the result is undefined.
    Ok(Step::Replace(result.unwrap_or_else(|| c.zero(c.ty(inst)))))
}
