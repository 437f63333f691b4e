//! Specialisation constants, and the counts that may depend on them.

use std::fmt;

use spvx_ir::{Flags, Module, Op, Value};

use super::data::data;
use super::{ConstantId, Scalar, Source, types};

/// The value of a scalar constant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
#[non_exhaustive]
pub enum ConstantValue {
    /// A boolean.
    Bool(bool),
    /// A signed integer.
    Int(i64),
    /// An unsigned integer.
    Uint(u64),
    /// A float.
    Float(f64),
}

macro_rules! conversions {
    ($($source:ty => $variant:ident,)*) => {$(
        impl From<$source> for ConstantValue {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions!(bool => Bool, i32 => Int, i64 => Int, u32 => Uint, u64 => Uint, f32 => Float, f64 => Float,);

impl fmt::Display for ConstantValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Uint(value) => value.fmt(f),
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

data! {
    /// A specialisation constant.
    pub struct Constant {
        /// Its handle.
        id: ConstantId,
        /// Its name.
        name: String => &str,
        /// Its `SpecId`, by which a host sets it.
        spec_id: u32,
        /// Its type.
        scalar: Scalar,
        /// Its value unless it is set.
        default: ConstantValue,
        /// The same as bits, which JSON can also hold for infinities and NaN.
        default_bits: u64,
    }

    /// The length of an array, or one dimension of a workgroup.
    #[derive(Copy, Default)]
    pub struct Count {
        /// With every specialisation constant at its default. A runtime array has none.
        value: Option<u32>,
        /// Whether it depends on specialisation constants.
        is_specialized: bool,
        /// The specialisation constant, if it is just that.
        constant: Option<ConstantId>,
        /// The result id of the constant or the expression that gives it, if it depends on specialisation constants.
        expression: Option<u32>,
    }
}

pub(super) fn count(module: &Module, value: Value) -> Count {
    let is_specialized = module.has(value, Flags::SPECIALIZED);
    Count {
        value: module.default_bits(value).and_then(|bits| bits.try_into().ok()),
        is_specialized,
        expression: module.result_id(value).filter(|_| is_specialized),
        constant: module.result_id(value).filter(|_| module.op(value) == Op::SpecConstant).map(ConstantId),
    }
}

pub(super) fn describe(source: &Source<'_>) -> Vec<Constant> {
    let module = source.module;
    let describe = |&value: &Value| {
        let id = module.result_id(value).filter(|_| module.op(value) == Op::SpecConstant)?;
        let (scalar, bits) = (module.ty(value).scalar(), module.default_bits(value)?);
        let default = match scalar {
            spvx_ir::Scalar::Bool => ConstantValue::Bool(bits != 0),
            // The shortest decimal, so that 0.1 is not shown as 0.10000000149.
            spvx_ir::Scalar::F32 => ConstantValue::Float(f32::from_bits(bits as u32).to_string().parse().ok()?),
            _ if scalar.is_float() => ConstantValue::Float(scalar.float_value(bits)),
            _ if scalar.is_signed() => ConstantValue::Int(scalar.sign_extend(bits)),
            _ => ConstantValue::Uint(bits),
        };
        Some(Constant {
            id: ConstantId(id),
            name: source.name((id, None)),
            spec_id: source.number((id, None), spirv::Decoration::SpecId)?,
            scalar: types::scalar(source.definitions.type_of(id)?)?,
            default,
            default_bits: bits,
        })
    };
    module.specialized.iter().filter_map(describe).collect()
}
