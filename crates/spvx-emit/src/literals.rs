//! The digits of numbers. The dialects add suffixes, and spell what has no digits.

use spvx_ir::Scalar;

use crate::{Dialect, Precedence, Printer};

impl<D: Dialect> Printer<'_, D> {
    /// Writes an integer and its suffix. The most negative one is written as `-N - 1`, since its magnitude is out of
    /// range.
    pub fn integer(&mut self, scalar: Scalar, bits: u64, suffix: &str, outer: Precedence) {
        let number = scalar.sign_extend(bits);
        if scalar.is_signed() && number < 0 {
            let is_least = scalar.bits() >= 32 && bits == scalar.mask() / 2 + 1;
            return self.parenthesized(if is_least { Precedence::Sum } else { Precedence::Prefix }, outer, |p| {
                p.number(number + i64::from(is_least));
                p.put(suffix);
                p.put_if(is_least, " - 1");
            });
        }
        // A large number whose bits come in a few runs is probably a mask, which reads better in hexadecimal.
        if !scalar.is_signed() && bits > 0xFFFF && (bits ^ bits << 1).count_ones() <= 4 {
            self.hexadecimal(bits);
        } else {
            self.number(bits);
        }
        self.put(suffix);
    }

    /// Writes a number of a type that has no literals, as a cast of a 32-bit literal.
    pub fn narrow_literal(&mut self, scalar: Scalar, bits: u64) {
        D::numeric_type(self, spvx_ir::Type::of(scalar));
        self.put("(");
        if scalar.is_float() {
            D::literal(self, Scalar::F32, (scalar.float_value(bits) as f32).to_bits().into(), Precedence::Any);
        } else {
            self.integer(scalar, bits, "", Precedence::Any);
        }
        self.put(")");
    }

    /// Writes `bits` as an unsigned hexadecimal literal, between `before` and `after`.
    pub fn bits_between(&mut self, before: &str, bits: u64, after: &str) {
        self.put(before);
        self.hexadecimal(bits);
        self.put("u");
        self.put(after);
    }

    fn hexadecimal(&mut self, bits: u64) {
        self.put("0x");
        for position in (0..=bits.max(1).ilog2() / 4).rev() {
            self.out.push(b"0123456789abcdef"[(bits >> (4 * position) & 15) as usize]);
        }
    }

    /// Writes the shortest digits that give exactly this float, and its suffix. Gives false, and writes nothing, for a
    /// float that compilers cannot be trusted to read: an infinity, a NaN or a subnormal.
    pub fn float(&mut self, scalar: Scalar, bits: u64, suffix: &str, outer: Precedence) -> bool {
        let number = scalar.float_value(bits);
        let is_readable = if scalar == Scalar::F64 { number.is_normal() } else { (number as f32).is_normal() };
        if !is_readable && number != 0.0 {
            return false;
        }
        let own = if number.is_sign_negative() { Precedence::Prefix } else { Precedence::Postfix };
        self.parenthesized(own, outer, |p| {
            match number as u16 {
                whole if f64::from(whole).to_bits() == number.to_bits() => {
                    p.number(whole);
                    p.put(".0");
                }
                _ => p.put(digits(&mut ryu::Buffer::new(), scalar, number)),
            }
            p.put(suffix);
        });
        true
    }
}

fn digits(buffer: &mut ryu::Buffer, scalar: Scalar, number: f64) -> &str {
    // Two floats get the digits of a double. A search of all floats finds just one that changes when a compiler reads its
    // shortest digits as a double and rounds again. Those of the greatest float exceed it, and browsers read infinity.
    const DOUBLY_ROUNDED: f32 = 7.038531e-26;
    if scalar != Scalar::F64 && ![DOUBLY_ROUNDED, f32::MAX].contains(&(number as f32).abs()) {
        buffer.format_finite(number as f32)
    } else {
        buffer.format_finite(number)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn single(bits: u32) -> String {
        digits(&mut ryu::Buffer::new(), Scalar::F32, f32::from_bits(bits).into()).to_owned()
    }

    #[test]
    fn floats_have_their_shortest_spelling() {
        let spellings = [0.1f32, 1.0, -0.0, 16777216.0, 1e-7].map(|number| single(number.to_bits()));
        assert_eq!(spellings, ["0.1", "1.0", "-0.0", "16777216.0", "1e-7"]);
    }

    #[test]
    fn a_float_that_double_rounding_would_change_gets_more_digits() {
        let bits = 7.038531e-26f32.to_bits();
        assert_eq!((single(bits).parse::<f64>().unwrap() as f32).to_bits(), bits);
    }

    proptest! {
        #![proptest_config(spvx_testkit::seeded(4096))]

        #[test]
        fn singles_survive_a_round_trip(bits: u32) {
            prop_assume!(f32::from_bits(bits).is_finite());
            let text = single(bits);
            prop_assert!(text.contains(['.', 'e']));
            prop_assert_eq!(text.parse::<f32>().unwrap().to_bits(), bits);
            prop_assert_eq!((text.parse::<f64>().unwrap() as f32).to_bits(), bits);
        }

        #[test]
        fn doubles_survive_a_round_trip(bits: u64) {
            prop_assume!(f64::from_bits(bits).is_finite());
            let text = digits(&mut ryu::Buffer::new(), Scalar::F64, f64::from_bits(bits)).to_owned();
            prop_assert_eq!(text.parse::<f64>().unwrap().to_bits(), bits);
        }
    }
}
