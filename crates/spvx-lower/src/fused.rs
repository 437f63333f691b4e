//! A multiply-add that rounds once. GLSL's `fma` and HLSL's `mad` may round twice, so it is computed with integers.

use spvx_ir::{Op, Result, Scalar, Type, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

const SIGN: i64 = 0x8000_0000;
const INFINITY: i64 = 0x7F80_0000;

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.ops.contains(Op::FmaKHR) {
        return Ok(());
    }
    b.rewrite_all_where(&|b, inst| b.op(inst) == Op::FmaKHR, |b, inst| {
        let (ty, operands) = (b.ty(inst), [0, 1, 2].map(|index| b.arg(inst, index)));
        match ty.scalar() {
            _ if b.can(Abilities::SPIRV_INTRINSICS) && !b.types.traits(ty).intersects(b.profile.widened) => {
                return Ok(Step::Keep);
            }
            Scalar::F32 if b.can(Abilities::BIT_CASTS) => {
                let lane = |b: &mut Builder<'_>, lanes| b.support("fused_multiply_add", ["a", "b", "c"], lanes, exact);
                return Ok(Step::Replace(b.by_lane(operands, lane)));
            }
            // HLSL's `fma` of doubles is fused.
            Scalar::F64 if b.is_direct3d() => {}
            _ => b.approximate("unfused-fma", "the target may round this product before it adds", "use vulkan"),
        }
        Ok(Step::Replace(b.emit(Op::Fma, ty, &operands)))
    })
}

/// A 64-bit magnitude.
#[derive(Clone, Copy)]
struct Wide {
    high: Value,
    low: Value,
}

impl Wide {
    fn select(b: &mut Builder<'_>, condition: Value, accept: Self, reject: Self) -> Self {
        Self { high: b.select(condition, accept.high, reject.high), low: b.select(condition, accept.low, reject.low) }
    }

    fn add(self, b: &mut Builder<'_>, other: Self) -> Self {
        let (low, high) = (b.binary(Op::IAdd, self.low, other.low), b.binary(Op::IAdd, self.high, other.high));
        let (carries, raised) = (b.compare(Op::ULessThan, low, self.low), b.binary(Op::IAdd, high, 1));
        Self { high: b.select(carries, raised, high), low }
    }

    fn negate_if(self, b: &mut Builder<'_>, condition: Value) -> Self {
        let inverted = Self { high: b.unary(Op::Not, self.high), low: b.unary(Op::Not, self.low) };
        let one = Self { high: b.uint(0), low: b.uint(1) };
        let negated = inverted.add(b, one);
        Self::select(b, condition, negated, self)
    }

    /// If any bit that is shifted out is set, so is the lowest bit of the result. Rounding needs no more of them.
    fn shift_right(self, b: &mut Builder<'_>, count: Value) -> Self {
        let (count, zero) = (b.binary(Op::UMin, count, 63), b.uint(0));
        let skips_word = b.compare(Op::UGreaterThan, count, 31);
        let Self { high, low } = Self::select(b, skips_word, Self { high: zero, low: self.high }, self);
        let (skipped, count) = (b.select(skips_word, self.low, zero), b.binary(Op::BitwiseAnd, count, 31));
        let [from_high, from_low] = [high, low].map(|word| shifted_out(b, word, count, Op::ShiftLeftLogical));
        let [high, low] = [high, low].map(|word| b.binary(Op::ShiftRightLogical, word, count));
        let (lost, low) = (b.binary(Op::BitwiseOr, skipped, from_low), b.binary(Op::BitwiseOr, low, from_high));
        Self { high, low: with_sticky_bit(b, low, lost) }
    }
}

/// `word` shifted by 32 less `count`, in two steps since a shift by 32 is undefined.
fn shifted_out(b: &mut Builder<'_>, word: Value, count: Value, shift: Op) -> Value {
    let (once, rest) = (b.binary(shift, word, 1), b.binary(Op::BitwiseXor, count, 31));
    b.binary(shift, once, rest)
}

fn with_sticky_bit(b: &mut Builder<'_>, word: Value, lost: Value) -> Value {
    let sticky = b.binary(Op::UMin, lost, 1);
    b.binary(Op::BitwiseOr, word, sticky)
}

/// Subnormal operands and results count as zero, as Vulkan allows.
fn exact(b: &mut Builder<'_>, operands: [Value; 3]) -> Value {
    let bits = operands.map(|operand| b.bitcast(operand, Type::UINT));
    let exponents = bits.map(|bits| b.ternary(Op::BitFieldUExtract, bits, 23, 8));
    let mantissas = bits.map(|bits| {
        let fraction = b.binary(Op::BitwiseAnd, bits, 0x7F_FFFF);
        b.binary(Op::BitwiseOr, fraction, 0x80_0000)
    });
    // Both terms get their top bit at 60 or 61, which leaves room for the sum and for its sign.
    let [left, right, high] =
        [(0, 8), (1, 6), (2, 6)].map(|(index, count)| b.binary(Op::ShiftLeftLogical, mantissas[index], count));
    let product = Wide { high: b.high_product(left, right), low: b.binary(Op::IMul, left, right) };
    let addend = Wide { high, low: b.uint(0) };
    // A term is its magnitude times two to the power of its scale less 314.
    let scales = [b.binary(Op::IAdd, exponents[0], exponents[1]), b.binary(Op::IAdd, exponents[2], 126)];
    let scale = b.binary(Op::UMax, scales[0], scales[1]);
    let [product, addend] = [(product, scales[0]), (addend, scales[1])].map(|(term, own)| {
        let count = b.binary(Op::ISub, scale, own);
        term.shift_right(b, count)
    });
    let product_sign = b.binary(Op::BitwiseXor, bits[0], bits[1]);
    let signs = b.binary(Op::BitwiseXor, product_sign, bits[2]);
    let signs_differ = b.compare(Op::UGreaterThanEqual, signs, SIGN);
    let sum = addend.negate_if(b, signs_differ).add(b, product);
    let is_turned = b.compare(Op::UGreaterThanEqual, sum.high, SIGN);
    let (magnitude, sign) = (sum.negate_if(b, is_turned), b.binary(Op::BitwiseXor, product_sign, sum.high));
    let regular = round(b, magnitude, scale, sign);

    // With a zero, an infinity or NaN among the operands, at most one step rounds.
    let [is_first_odd, is_second_odd, is_addend_odd] = exponents.map(|exponent| {
        let lowered = b.binary(Op::ISub, exponent, 1);
        b.compare(Op::UGreaterThan, lowered, 253)
    });
    let is_product_odd = b.binary(Op::LogicalOr, is_first_odd, is_second_odd);
    let plain = b.emit(Op::Fma, Type::FLOAT, &operands);
    // A product of ordinary numbers is finite until it is rounded, so it leaves an infinite addend as it is.
    let is_addend_infinite = b.compare(Op::IEqual, exponents[2], 255);
    let with_odd_addend = b.select(is_addend_infinite, operands[2], plain);
    let with_ordinary_product = b.select(is_addend_odd, with_odd_addend, regular);
    b.select(is_product_odd, plain, with_ordinary_product)
}

/// The nearest float, with ties to even. Only the top bit of `sign` counts.
fn round(b: &mut Builder<'_>, magnitude: Wide, scale: Value, sign: Value) -> Value {
    let (is_short, zero) = (b.compare(Op::IEqual, magnitude.high, 0), b.uint(0));
    let Wide { high, low } = Wide::select(b, is_short, Wide { high: magnitude.low, low: zero }, magnitude);
    let nonzero = b.binary(Op::BitwiseOr, high, 1);
    let top = b.unary(Op::FindUMsb, nonzero);
    let count = b.binary(Op::BitwiseXor, top, 31);
    let [leading, lost] = [high, low].map(|word| b.binary(Op::ShiftLeftLogical, word, count));
    let from_low = shifted_out(b, low, count, Op::ShiftRightLogical);
    let leading = b.binary(Op::BitwiseOr, leading, from_low);
    let leading = with_sticky_bit(b, leading, lost);

    let (mantissa, rest) = (b.binary(Op::ShiftRightLogical, leading, 8), b.binary(Op::BitwiseAnd, leading, 255));
    let parity = b.binary(Op::BitwiseAnd, mantissa, 1);
    let (rest, raised) = (b.binary(Op::IAdd, rest, parity), b.binary(Op::IAdd, mantissa, 1));
    let rounds_up = b.compare(Op::UGreaterThan, rest, 128);
    let mantissa = b.select(rounds_up, raised, mantissa);

    // The mantissa's leading bit adds the last 1 to the biased exponent.
    let (short_bias, exponent) = (b.uint(188), b.binary(Op::IAdd, scale, top));
    let bias = b.select(is_short, short_bias, 156);
    let (underflows, exponent) = (b.compare(Op::ULessThan, exponent, bias), b.binary(Op::ISub, exponent, bias));
    let exponent = b.binary(Op::UMin, exponent, 255);
    let field = b.binary(Op::ShiftLeftLogical, exponent, 23);
    let bits = b.binary(Op::IAdd, field, mantissa);
    let bits = b.binary(Op::UMin, bits, INFINITY);
    let (bits, sign) = (b.select(underflows, zero, bits), b.binary(Op::BitwiseAnd, sign, SIGN));
    let (bits, cancels) = (b.binary(Op::BitwiseOr, bits, sign), b.compare(Op::IEqual, high, 0));
    let bits = b.select(cancels, zero, bits);
    b.bitcast(bits, Type::FLOAT)
}
