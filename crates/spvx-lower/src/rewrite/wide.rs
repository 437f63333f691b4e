//! The upper half of a product, for targets that have no wide multiplication.

use spvx_ir::{Op, Value};

use super::Cursor;

/// The upper half of `x * y`. The factors are signed if their type is.
pub(crate) fn high_product(c: &mut Cursor<'_>, x: Value, y: Value) -> Value {
    let (ty, name) = (c.ty(x), if c.ty(x).is_signed() { "signed_mul_high" } else { "mul_high" });
    c.support(name, ["a", "b"], [x, y], |c, [x, y]| {
        if ty.is_signed() {
            // Reading a negative factor as unsigned adds the other factor to the high half.
            let (unsigned_x, unsigned_y) = (c.with_sign(x, false), c.with_sign(y, false));
            let mut high = high_product(c, unsigned_x, unsigned_y);
            for (factor, other) in [(x, unsigned_y), (y, unsigned_x)] {
                let is_negative = c.compare(Op::SLessThan, factor, 0);
                let excess = c.select(is_negative, other, 0);
                high = c.binary(Op::ISub, high, excess);
            }
            return c.with_sign(high, true);
        }
        let (half, mask) = (i64::from(ty.bits() / 2), (1i64 << (ty.bits() / 2)) - 1);
        let halves = |c: &mut Cursor<'_>, value| {
            (c.binary(Op::BitwiseAnd, value, mask), c.binary(Op::ShiftRightLogical, value, half))
        };
        let multiply_add = |c: &mut Cursor<'_>, left, right: Value, addend: Value| {
            let product = c.binary(Op::IMul, left, right);
            c.binary(Op::IAdd, product, addend)
        };
        let ((x0, x1), (y0, y1)) = (halves(c, x), halves(c, y));
        let lowest = c.binary(Op::IMul, x0, y0);
        let carry = halves(c, lowest).1;
        let first = multiply_add(c, x1, y0, carry);
        let (first_low, first_high) = halves(c, first);
        let second = multiply_add(c, x0, y1, first_low);
        let (high, second_high) = (multiply_add(c, x1, y1, first_high), halves(c, second).1);
        c.binary(Op::IAdd, high, second_high)
    })
}
