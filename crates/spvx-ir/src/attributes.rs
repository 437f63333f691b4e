//! Decorations: as the module wrote them, and gathered for one variable or member.

use spirv::{BuiltIn, Decoration as Kind};

/// One decoration on one id. Those of a decoration group are repeated for each target.
#[derive(Clone, Copy, Debug)]
pub struct Decoration {
    pub target: u32,
    pub member: Option<u32>,
    pub kind: Kind,
    /// The first operand, or 0.
    pub value: u32,
    /// The word offset of `value`.
    pub offset: u32,
}

bitflags::bitflags! {
    /// The decorations that have no operand.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Qualifiers: u32 {
        const BLOCK = 1 << 0;
        const BUFFER_BLOCK = 1 << 1;
        const ROW_MAJOR = 1 << 2;
        const FLAT = 1 << 3;
        const NO_PERSPECTIVE = 1 << 4;
        const CENTROID = 1 << 5;
        const SAMPLE = 1 << 6;
        const PATCH = 1 << 7;
        const PER_VERTEX = 1 << 8;
        const PER_PRIMITIVE = 1 << 9;
        const INVARIANT = 1 << 10;
        const RESTRICT = 1 << 11;
        const VOLATILE = 1 << 12;
        const COHERENT = 1 << 13;
        const NON_WRITABLE = 1 << 14;
        const NON_READABLE = 1 << 15;
        const RELAXED_PRECISION = 1 << 16;
        const NO_CONTRACTION = 1 << 17;
        const NON_UNIFORM = 1 << 18;
        const NO_SIGNED_WRAP = 1 << 19;
        const PASSTHROUGH = 1 << 20;
        /// `FPRoundingMode` with the mode RTZ.
        const ROUND_TO_ZERO = 1 << 21;
        /// `ExplicitInterpAMD`
        const EXPLICIT_INTERPOLATION = 1 << 22;
        /// Set by the decoder, on an array that it makes for the descriptors of one type in a heap, or on the buffer for a
        /// heap's plain data.
        const HEAP = 1 << 23;
        /// `SaturatedToLargestFloat8NormalConversionEXT`
        const SATURATED = 1 << 28;

        /// A mesh output whose second dimension picks a view.
        const PER_VIEW = 1 << 29;
        // Lowering sets the rest.
        /// A sampler that is used for depth comparison.
        const COMPARISON = 1 << 24;
        /// A stage variable whose first dimension picks a vertex or a primitive.
        const ARRAYED = 1 << 25;
        /// A fragment output that starts with the framebuffer's colour.
        const FETCHED = 1 << 26;
        /// A sampler of a video frame, or an input that the host's own code declares under a fixed name.
        const EXTERNAL = 1 << 27;
        /// A resource that overlapping fragments reach in the order of their primitives.
        const ORDERED = 1 << 30;
        /// A stage variable that the shader does not use. It only takes up a register, so that two stages line up.
        const PADDING = 1 << 31;
    }
}

impl Qualifiers {
    pub const INTERPOLATION: Self = Self::FLAT.union(Self::NO_PERSPECTIVE).union(Self::CENTROID).union(Self::SAMPLE);
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes {
    pub qualifiers: Qualifiers,
    pub builtin: Option<BuiltIn>,
    pub location: Option<u32>,
    pub component: u32,
    /// The blend source of a fragment output, or the attachment of a subpass input.
    pub index: u32,
    pub set: u32,
    pub binding: Option<u32>,
    pub offset: Option<u32>,
    /// The stride of an array type, or of the matrices in a member. For a variable that stands for a heap which is
    /// laid out in bytes, the bytes that each element takes there.
    pub stride: u32,
    pub spec_id: Option<u32>,
    /// The transform feedback buffer that captures an output. `offset` is then the output's place in that buffer.
    pub capture_buffer: Option<u8>,
    pub capture_stride: u16,
    pub stream: u8,
    /// The index in `Module::decorations` of one of the [`crate::Extras`], if there are any.
    pub extra: Option<u32>,
}

impl Attributes {
    /// Whether this is a built-in that gives the number or the position of a fragment's sample.
    pub fn asks_for_sample(&self) -> bool {
        matches!(self.builtin, Some(spirv::BuiltIn::SampleId | spirv::BuiltIn::SamplePosition))
    }

    pub fn has(&self, qualifiers: Qualifiers) -> bool {
        self.qualifiers.intersects(qualifiers)
    }

    /// Adds the decoration at `index` in `Module::decorations`.
    pub(crate) fn apply(&mut self, Decoration { kind, value, .. }: Decoration, index: u32) {
        match kind {
            // A built-in newer than the grammar is read as one that only kernels have, so every target refuses it.
            Kind::BuiltIn => self.builtin = Some(BuiltIn::from_u32(value).unwrap_or(BuiltIn::WorkDim)),
            Kind::Location => self.location = Some(value),
            Kind::Component => self.component = value,
            Kind::Index | Kind::InputAttachmentIndex => self.index = value,
            Kind::DescriptorSet => self.set = value,
            Kind::Binding => self.binding = Some(value),
            Kind::Offset => self.offset = Some(value),
            Kind::ArrayStride | Kind::MatrixStride => self.stride = value,
            Kind::XfbBuffer => self.capture_buffer = Some(value.try_into().unwrap_or(u8::MAX)),
            Kind::XfbStride => self.capture_stride = value.try_into().unwrap_or(u16::MAX),
            Kind::Stream => self.stream = value.try_into().unwrap_or(u8::MAX),
            Kind::SpecId => self.spec_id = Some(value),
            _ if crate::extras::is_extra(kind) => self.extra = Some(index),
            _ => self.qualifiers |= qualifier(kind, value),
        }
    }
}

pub(crate) fn qualifier(kind: Kind, value: u32) -> Qualifiers {
    match kind {
        Kind::Block => Qualifiers::BLOCK,
        Kind::BufferBlock => Qualifiers::BUFFER_BLOCK,
        Kind::RowMajor => Qualifiers::ROW_MAJOR,
        Kind::Flat => Qualifiers::FLAT,
        Kind::NoPerspective => Qualifiers::NO_PERSPECTIVE,
        Kind::Centroid => Qualifiers::CENTROID,
        Kind::Sample => Qualifiers::SAMPLE,
        Kind::Patch => Qualifiers::PATCH,
        Kind::PerVertexKHR => Qualifiers::PER_VERTEX,
        Kind::PerPrimitiveEXT => Qualifiers::PER_PRIMITIVE,
        Kind::Invariant => Qualifiers::INVARIANT,
        Kind::Restrict => Qualifiers::RESTRICT,
        Kind::Volatile => Qualifiers::VOLATILE,
        Kind::Coherent => Qualifiers::COHERENT,
        Kind::NonWritable => Qualifiers::NON_WRITABLE,
        Kind::NonReadable => Qualifiers::NON_READABLE,
        Kind::RelaxedPrecision => Qualifiers::RELAXED_PRECISION,
        Kind::NoContraction => Qualifiers::NO_CONTRACTION,
        Kind::NonUniform => Qualifiers::NON_UNIFORM,
        Kind::NoSignedWrap => Qualifiers::NO_SIGNED_WRAP,
        Kind::SaturatedToLargestFloat8NormalConversionEXT => Qualifiers::SATURATED,
        Kind::PerViewNV => Qualifiers::PER_VIEW,
        Kind::PassthroughNV => Qualifiers::PASSTHROUGH,
        Kind::ExplicitInterpAMD => Qualifiers::EXPLICIT_INTERPOLATION,
        Kind::FPRoundingMode if value == spirv::FPRoundingMode::RTZ as u32 => Qualifiers::ROUND_TO_ZERO,
        Kind::FPFastMathMode if value & spirv::FPFastMathMode::ALLOW_CONTRACT.bits() == 0 => Qualifiers::NO_CONTRACTION,
        _ => Qualifiers::empty(),
    }
}
