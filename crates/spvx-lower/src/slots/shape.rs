//! What tells the images apart that a module declares at one descriptor.

use std::fmt;

use spirv::Dim;
use spvx_ir::{ImageType, Scalar};

const DIMENSIONS: [(Dim, &str); 7] = [
    (Dim::Dim1D, "1d"),
    (Dim::Dim2D, "2d"),
    (Dim::Dim3D, "3d"),
    (Dim::DimCube, "cube"),
    (Dim::DimRect, "rectangle"),
    (Dim::DimBuffer, "buffer"),
    (Dim::DimSubpassData, "subpass"),
];

/// The kind of an image. As text it is a dimension, followed by whichever apply of `_ms`, `_array`, and `_int` or
/// `_uint`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageShape {
    pub dimension: &'static str,
    is_multisampled: bool,
    is_layered: bool,
    /// Whether its texels are signed, if they are integers.
    is_signed: Option<bool>,
}

impl ImageShape {
    pub fn of(image: ImageType) -> Self {
        let dimension = DIMENSIONS.iter().find(|&&(dim, _)| dim == image.dim).map_or("2d", |&(_, name)| name);
        let is_signed = Some(image.texel).filter(|texel| texel.is_int()).map(Scalar::is_signed);
        Self { dimension, is_multisampled: image.multisampled, is_layered: image.arrayed, is_signed }
    }

    /// The pieces of its text.
    pub fn pieces(self) -> [&'static str; 4] {
        [
            self.dimension,
            if self.is_multisampled { "_ms" } else { "" },
            if self.is_layered { "_array" } else { "" },
            self.is_signed.map_or("", |is_signed| if is_signed { "_int" } else { "_uint" }),
        ]
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (name, _) = text.split_once('_').unwrap_or((text, ""));
        let &(_, dimension) = DIMENSIONS.iter().find(|&&(_, known)| known == name)?;
        let is_signed = text.ends_with("int").then(|| text.ends_with("_int"));
        let shape =
            Self { dimension, is_multisampled: text.contains("_ms"), is_layered: text.contains("_array"), is_signed };
        Some(shape).filter(|shape| shape.to_string() == text)
    }
}

impl fmt::Display for ImageShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().into_iter().try_for_each(|piece| f.write_str(piece))
    }
}
