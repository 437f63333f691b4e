//! Values that FXC cannot see through. Most depend on `^ 0`, which it never folds.

use spvx_ir::{Op, Result, Scalar, Traits, Type, Value};

use crate::rewrite::Cursor;

/// A larger array stays in memory, where FXC follows no values.
const MAX_LEAVES: u32 = 16;

/// Gives `value`, which must be no constant.
pub(super) fn hide(c: &mut Cursor<'_>, value: Value) -> Result<Value> {
    each_part(c, [value], |c, [part]| {
        c.support("opaque", ["x"], [part], |c, [x]| {
            // FXC folds a lone `^ 0` into the selection that makes a number of a boolean.
            if c.ty(x).is_bool() {
                return with_zero_from(c, [x, x]);
            }
            let bits = bits_of(c, x);
            let hidden = c.binary(Op::BitwiseXor, bits, 0);
            from_bits(c, hidden, c.ty(x))
        })
    })
}

/// Like [`hide`], for shader model 3, which has no operations on bits.
pub(super) fn hide_without_bits(c: &mut Cursor<'_>, value: Value) -> Result<Value> {
    each_part(c, [value], |c, [part]| {
        if c.ty(part).is_bool() {
            return part;
        }
        let float = c.convert(part, Scalar::F32);
        let hidden = c.opaque_float(float);
        c.convert(hidden, c.ty(part).scalar())
    })
}

/// Gives `value`, which may be a constant, in a form that seems to depend on `old`.
pub(super) fn in_place_of(c: &mut Cursor<'_>, value: Value, old: Value) -> Result<Value> {
    each_part(c, [value, old], |c, parts| c.support("in_place_of", ["x", "old"], parts, with_zero_from))
}

/// Gives `value | ((old ^ 0) - old)`.
fn with_zero_from(c: &mut Cursor<'_>, [value, old]: [Value; 2]) -> Value {
    let old_bits = bits_of(c, old);
    let bits = if value == old { old_bits } else { bits_of(c, value) };
    let hidden = c.binary(Op::BitwiseXor, old_bits, 0);
    let zero = c.binary(Op::ISub, hidden, old_bits);
    let result = c.binary(Op::BitwiseOr, bits, zero);
    from_bits(c, result, c.ty(value))
}

/// Builds a value like the first of `values`, from what `part` makes of each scalar or vector in them. Doubles stay as they
/// are.
fn each_part<const N: usize>(
    c: &mut Cursor<'_>,
    values: [Value; N],
    part: fn(&mut Cursor<'_>, [Value; N]) -> Value,
) -> Result<Value> {
    let ty = c.ty(values[0]);
    if ty.is_scalar() || ty.is_vector() {
        return Ok(if ty.is_bool() || ty.bits() == 32 { part(c, values) } else { values[0] });
    }
    if c.types.leaf_count(ty) > MAX_LEAVES || c.types.traits(ty).contains(Traits::SPECIALIZED) || c.types.has_handle(ty)
    {
        return Ok(values[0]);
    }
    c.assemble(ty, &mut |c, index| {
        let parts = values.map(|value| c.extract(value, c.index(index).unwrap_or(0)));
        each_part(c, parts, part)
    })
}

fn bits_of(c: &mut Cursor<'_>, value: Value) -> Value {
    let (ty, words) = (c.ty(value), c.ty(value).with_scalar(Scalar::U32));
    if ty.is_bool() {
        let one = c.splat_bits(words, 1);
        return c.select(value, one, 0);
    }
    c.bitcast(value, if ty.is_float() { words } else { ty })
}

fn from_bits(c: &mut Cursor<'_>, bits: Value, ty: Type) -> Value {
    if ty.is_bool() { c.compare(Op::INotEqual, bits, 0) } else { c.bitcast(bits, ty) }
}
