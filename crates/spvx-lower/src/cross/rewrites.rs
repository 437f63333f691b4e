//! The switches that change code.

use spirv::{BuiltIn, StorageClass};
use spvx_ir::{Attributes, Effects, Name, Op, Path, Qualifiers, Result};

use super::Cross;
use crate::builder::{Builder, Step};

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.options.cross.contains(Cross::RELAXED_NAN) {
        b.rewrite_all(|b, inst| {
            let Some(op) = ignoring_nan(b.op(inst)) else { return Ok(Step::Keep) };
            let args = Path::from_slice(b.args(inst));
            let plain = b.emit(op, b.ty(inst), &args);
            b[plain].flags = b[inst].flags;
            Ok(Step::Replace(plain))
        })?;
    }
    if b.options.cross.contains(Cross::TEMPORARIES) {
        // The scheduler writes no value that has a name inside its use.
        let name = b.add_name("temp");
        b.rewrite_all(|b, inst| {
            if b.ty(inst).is_numeric() && b[inst].name == Name::NONE && !b.op(inst).has(Effects::FLOATING) {
                b[inst].name = name;
            }
            Ok(Step::Keep)
        })?;
    }
    Ok(())
}

/// The operation that differs only on NaN, and that the languages have as it is.
fn ignoring_nan(op: Op) -> Option<Op> {
    Some(match op {
        Op::NMin => Op::FMin,
        Op::NMax => Op::FMax,
        Op::NClamp => Op::FClamp,
        Op::FUnordEqual => Op::FOrdEqual,
        Op::FOrdNotEqual => Op::FUnordNotEqual,
        Op::FUnordLessThan => Op::FOrdLessThan,
        Op::FUnordLessThanEqual => Op::FOrdLessThanEqual,
        Op::FUnordGreaterThan => Op::FOrdGreaterThan,
        Op::FUnordGreaterThanEqual => Op::FOrdGreaterThanEqual,
        _ => return None,
    })
}

/// Makes the built-in outputs that are masked private. Those of several vertices stay, since invocations share them.
pub(crate) fn mask_outputs(b: &mut Builder<'_>) {
    for port in b.ports.clone() {
        let global = *b.declaration(port);
        let (mask, name) = match global.attributes.builtin {
            _ if global.class != StorageClass::Output || global.attributes.has(Qualifiers::ARRAYED) => continue,
            Some(BuiltIn::Position) => (Cross::NO_POSITION, "position"),
            Some(BuiltIn::PointSize) => (Cross::NO_POINT_SIZE, "point_size"),
            Some(BuiltIn::ClipDistance) => (Cross::NO_CLIP_DISTANCE, "clip_distance"),
            Some(BuiltIn::CullDistance) => (Cross::NO_CULL_DISTANCE, "cull_distance"),
            _ => continue,
        };
        if b.options.cross.contains(mask) {
            b[port].name = b.add_name(name);
            b.declaration(port).attributes = Attributes::default();
            b.ports.retain(|&other| other != port);
            b.variables.push(port);
        }
    }
}
