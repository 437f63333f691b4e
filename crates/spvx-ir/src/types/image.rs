//! The type of an image.

use spirv::{Dim, ImageFormat};

use super::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageType {
    pub texel: Scalar,
    pub dim: Dim,
    /// Whether the image is sampled with comparison. In a decoded module this is only a hint; lowering makes it exact.
    pub depth: bool,
    pub arrayed: bool,
    pub multisampled: bool,
    /// Read and written with no sampler.
    pub storage: bool,
    pub format: ImageFormat,
}

impl ImageType {
    /// The lanes of a sampling coordinate without the layer, which are also those of an offset or a gradient.
    pub fn spatial_lanes(&self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    /// The lanes of a whole coordinate. A storage cube array folds its layer into the face.
    pub fn coordinate_lanes(&self) -> u32 {
        self.spatial_lanes() + u32::from(self.arrayed && !(self.storage && self.dim == Dim::DimCube))
    }

    /// The lanes that a size query gives.
    pub fn size_lanes(&self) -> u32 {
        self.spatial_lanes() - u32::from(self.dim == Dim::DimCube) + u32::from(self.arrayed)
    }

    pub fn has_levels(&self) -> bool {
        !self.storage && !self.multisampled && matches!(self.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimCube)
    }

    /// What GLSL calls the format, unless it is unknown.
    pub fn format_name(&self) -> Option<&'static str> {
        /// In the order of SPIR-V's enumeration.
        const NAMES: &str = "rgba32f rgba16f r32f rgba8 rgba8_snorm rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 \
        rg8 r16 r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i \
        r8i rgba32ui rgba16ui rgba8ui r32ui rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui r64ui r64i";
        NAMES.split_whitespace().nth((self.format as usize).checked_sub(1)?)
    }

    /// How many channels the format has: 4 if it is unknown.
    pub fn channels(&self) -> u32 {
        use ImageFormat::*;
        match self.format {
            R32f | R16f | R16 | R8 | R16Snorm | R8Snorm | R32i | R16i | R8i | R32ui | R16ui | R8ui | R64ui | R64i => 1,
            Rg32f | Rg16f | Rg16 | Rg8 | Rg16Snorm | Rg8Snorm | Rg32i | Rg16i | Rg8i | Rg32ui | Rg16ui | Rg8ui => 2,
            R11fG11fB10f => 3,
            _ => 4,
        }
    }
}
