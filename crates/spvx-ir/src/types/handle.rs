//! The handle of a type. For scalars, vectors, matrices and most pointers, the handle's bits encode the whole type.

use std::fmt;

use spirv::StorageClass;

use super::Scalar;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(pub(super) u32);

impl Default for Type {
    fn default() -> Self {
        Self::VOID
    }
}

/// Handles below this are `scalar << 4 | (columns - 1) << 2 | (lanes - 1)`.
const NUMERIC_END: u32 = (Scalar::ALL.len() as u32) << 4;
pub(super) const FIRST_INTERNED: u32 = NUMERIC_END + 1;
/// Handles from this on are `FIRST_POINTER | class << CLASS_SHIFT | pointee`. Other pointers are interned.
const FIRST_POINTER: u32 = 1 << 31;
const CLASS_SHIFT: u32 = 27;
/// The storage classes that a handle can encode, by their numbers. Those of extensions have numbers that do not fit.
const CLASSES: [Option<StorageClass>; 16] = {
    use StorageClass::*;
    let mut classes = [None; 16];
    let row = [
        UniformConstant,
        Input,
        Uniform,
        Output,
        Workgroup,
        CrossWorkgroup,
        Private,
        Function,
        Generic,
        PushConstant,
        AtomicCounter,
        Image,
        StorageBuffer,
    ];
    let mut index = 0;
    while index < row.len() {
        classes[row[index] as usize] = Some(row[index]);
        index += 1;
    }
    classes
};

impl Type {
    pub const VOID: Self = Self(NUMERIC_END);
    pub const BOOL: Self = Self::of(Scalar::Bool);
    pub const INT: Self = Self::of(Scalar::I32);
    pub const UINT: Self = Self::of(Scalar::U32);
    pub const FLOAT: Self = Self::of(Scalar::F32);

    pub const fn of(scalar: Scalar) -> Self {
        Self((scalar as u32) << 4)
    }

    /// The vector of `lanes` components, or the scalar itself if `lanes` is 1.
    pub const fn vector(scalar: Scalar, lanes: u32) -> Self {
        Self::of(scalar).with_lanes(lanes)
    }

    pub const fn matrix(column: Self, columns: u32) -> Self {
        Self(column.0 & !0xC | (columns - 1) << 2)
    }

    /// Whether this is a scalar, vector or matrix. The methods below describe only those.
    pub const fn is_numeric(self) -> bool {
        self.0 < NUMERIC_END
    }

    /// The component type. A type that is not numeric gives `Bool`, so that it passes for neither integer nor float.
    pub const fn scalar(self) -> Scalar {
        if self.is_numeric() { Scalar::ALL[(self.0 >> 4) as usize] } else { Scalar::Bool }
    }

    /// The components of a vector or of a matrix column: 1 for a scalar, 0 for what is not numeric.
    pub const fn lanes(self) -> u32 {
        if self.is_numeric() { (self.0 & 3) + 1 } else { 0 }
    }

    pub const fn columns(self) -> u32 {
        if self.is_numeric() { (self.0 >> 2 & 3) + 1 } else { 0 }
    }

    pub const fn bits(self) -> u32 {
        self.scalar().bits()
    }

    /// Whether this is `scalar`, or a vector or a matrix of it.
    pub const fn is_of(self, scalar: Scalar) -> bool {
        self.0 >> 4 == scalar as u32
    }

    pub const fn is_scalar(self) -> bool {
        self.is_numeric() && self.0 & 0xF == 0
    }

    pub const fn is_vector(self) -> bool {
        self.is_numeric() && (self.0 & 0xF).wrapping_sub(1) < 3
    }

    pub const fn is_matrix(self) -> bool {
        self.columns() > 1
    }

    /// Whether this is a float scalar or vector.
    pub const fn is_float(self) -> bool {
        self.0 >= Self::of(Scalar::F16).0 && self.is_numeric() && self.0 & 0xC == 0
    }

    /// Whether this is an integer scalar or vector.
    pub const fn is_int(self) -> bool {
        self.0 >= Self::of(Scalar::I8).0 && self.0 < Self::of(Scalar::F16).0
    }

    /// Whether this is a boolean scalar or vector.
    pub const fn is_bool(self) -> bool {
        self.0 < 4
    }

    pub const fn is_signed(self) -> bool {
        self.scalar().is_signed()
    }

    /// The scalar as a type.
    pub const fn component(self) -> Self {
        if self.is_numeric() { Self(self.0 & !0xF) } else { Self::BOOL }
    }

    /// A vector of the same scalar.
    pub const fn with_lanes(self, lanes: u32) -> Self {
        debug_assert!(1 <= lanes && lanes <= 4);
        Self(self.component().0 | (lanes - 1))
    }

    /// The same shape with another scalar.
    pub const fn with_scalar(self, scalar: Scalar) -> Self {
        Self(Self::of(scalar).0 | self.0 & 0xF)
    }

    /// The integer type of the same shape and width.
    pub const fn with_sign(self, signed: bool) -> Self {
        self.with_scalar(Scalar::int(self.bits(), signed))
    }

    /// The column of a matrix.
    pub const fn column(self) -> Self {
        self.with_lanes(self.lanes())
    }

    #[inline]
    pub(super) fn encode_pointer(class: StorageClass, pointee: Self) -> Option<Self> {
        let fits = CLASSES.get(class as usize) == Some(&Some(class)) && pointee.0 < 1 << CLASS_SHIFT;
        fits.then_some(Self(FIRST_POINTER | (class as u32) << CLASS_SHIFT | pointee.0))
    }

    /// A pointer to `pointee` in the same storage class as this pointer, if a handle can encode both.
    #[inline(always)]
    pub(crate) fn with_encoded_pointee(self, pointee: Self) -> Option<Self> {
        (self.0 >= FIRST_POINTER && pointee.0 < 1 << CLASS_SHIFT)
            .then_some(Self(self.0 >> CLASS_SHIFT << CLASS_SHIFT | pointee.0))
    }

    #[inline(always)]
    pub(super) fn encoded_pointee(self) -> Option<Self> {
        (self.0 >= FIRST_POINTER).then_some(Self(self.0 & ((1 << CLASS_SHIFT) - 1)))
    }

    #[inline(always)]
    pub(super) fn encoded_class(self) -> Option<StorageClass> {
        if self.0 >= FIRST_POINTER { CLASSES[(self.0 >> CLASS_SHIFT & 15) as usize] } else { None }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.columns(), self.lanes()) {
            (0, _) if *self == Self::VOID => write!(f, "void"),
            (0, _) if let Some(pointee) = self.encoded_pointee() => write!(f, "*{pointee:?}"),
            (0, _) => write!(f, "type{}", self.0 - FIRST_INTERNED),
            (1, 1) => write!(f, "{:?}", self.scalar()),
            (1, lanes) => write!(f, "{:?}x{lanes}", self.scalar()),
            (columns, lanes) => write!(f, "{:?}x{lanes}x{columns}", self.scalar()),
        }
    }
}
