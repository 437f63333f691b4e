//! The values of specialisation constants that make a variant.

use std::mem::MaybeUninit;

use spvx::reflect::ConstantValue;
use spvx::reflect::Scalar::*;
use spvx_foreign::Failure;

use crate::arguments;
use crate::enums::spvx_scalar;

/// A value for the specialisation constants with one SpecId. Fixed.
#[repr(C)]
pub struct spvx_constant_value {
    spec_id: u32,
    /// The type of the value. The constant may have any type that holds it. Only the field that it selects needs to be set.
    scalar: MaybeUninit<spvx_scalar>,
    /// A boolean, or an integer of either sign.
    integer: MaybeUninit<i64>,
    /// A floating-point number.
    real: MaybeUninit<f64>,
}

pub(crate) unsafe fn read(
    values: *const spvx_constant_value,
    count: usize,
) -> Result<Vec<(u32, ConstantValue)>, Failure> {
    let read_one = |&spvx_constant_value { spec_id, scalar, integer, real }: &spvx_constant_value| {
        // SAFETY: the caller has set the field that `scalar` selects, and only that one is read.
        let (integer, real) = (|| unsafe { integer.assume_init() }, || unsafe { real.assume_init() });
        // SAFETY: the crate's contract.
        let value = match unsafe { spvx_scalar::read(scalar) }? {
            None => return Err(Failure::argument(format!("the value for SpecId {spec_id} has no `scalar`"))),
            Some(Bool) => ConstantValue::Bool(integer() != 0),
            Some(I8 | I16 | I32 | I64) => ConstantValue::Int(integer()),
            Some(U8 | U16 | U32 | U64) => ConstantValue::Uint(integer().cast_unsigned()),
            Some(_) => ConstantValue::Float(real()),
        };
        Ok((spec_id, value))
    };
    // SAFETY: the crate's contract.
    unsafe { arguments::slice(values, count, "values") }?.iter().map(read_one).collect()
}
