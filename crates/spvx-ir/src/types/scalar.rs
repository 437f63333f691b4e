//! The types of single numbers.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    /// `bfloat16`
    BF16,
    /// The 8-bit floats, by their bits of exponent and of mantissa.
    E4M3,
    E5M2,
}

impl Scalar {
    pub(super) const ALL: [Self; 15] = {
        use Scalar::*;
        [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64, BF16, E4M3, E5M2]
    };

    /// The integer type of this width and sign. Widths other than 8, 16 and 64 give a 32-bit integer.
    pub const fn int(bits: u32, signed: bool) -> Self {
        let base = match bits {
            8 => Self::I8,
            16 => Self::I16,
            64 => Self::I64,
            _ => Self::I32,
        };
        Self::ALL[base as usize + !signed as usize]
    }

    /// The width in bits, which is 0 for a boolean.
    pub const fn bits(self) -> u32 {
        [0, 8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64, 16, 8, 8][self as usize]
    }

    pub const fn is_float(self) -> bool {
        self as u8 >= Self::F16 as u8
    }

    /// Whether it is a float that IEEE 754 does not define.
    pub const fn is_unusual_float(self) -> bool {
        matches!(self, Self::BF16 | Self::E4M3 | Self::E5M2)
    }

    pub const fn is_int(self) -> bool {
        !self.is_float() && !matches!(self, Self::Bool)
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// All of the scalar's bits set.
    pub const fn mask(self) -> u64 {
        if self.bits() == 0 { 1 } else { u64::MAX >> (64 - self.bits()) }
    }

    /// Reads `bits` as a float of this width.
    pub fn float_value(self, bits: u64) -> f64 {
        match self {
            Self::F64 => f64::from_bits(bits),
            Self::BF16 => f32::from_bits((bits as u32) << 16).into(),
            Self::E5M2 => Self::F16.float_value(bits << 8),
            // E4M3's exponent is biased by 7 where a half's is by 15, and it has no infinity.
            Self::E4M3 if bits & 0x7F == 0x7F => f64::NAN,
            Self::E4M3 => Self::F16.float_value((bits & 0x80) << 8 | (bits & 0x7F) << 7) * 256.0,
            Self::F16 => {
                let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f64);
                let magnitude = match exponent {
                    0 => fraction * 2f64.powi(-24),
                    31 if fraction == 0.0 => f64::INFINITY,
                    31 => f64::NAN,
                    _ => (fraction + 1024.0) * 2f64.powi(exponent - 25),
                };
                if bits & 0x8000 == 0 { magnitude } else { -magnitude }
            }
            _ => f32::from_bits(bits as u32).into(),
        }
    }

    /// Reads `bits` as a signed number of this width.
    pub const fn sign_extend(self, bits: u64) -> i64 {
        let unused = self.mask().leading_zeros();
        (bits << unused) as i64 >> unused
    }
}
