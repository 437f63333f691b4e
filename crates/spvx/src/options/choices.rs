//! The values that options take, and their names.

use spirv::ExecutionMode;
use spvx_ir::{Scalar, Type};
use spvx_lower::target::{Attachment, PixelLocal};

/// Declares an enumeration whose variants are parsed from the given names.
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident $what:literal { $($(#[$variant_doc:meta])* $variant:ident $text:literal $(| $alias:literal)?,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name { $(#[doc = concat!("`", $text, "`")] $(#[$variant_doc])* $variant,)* }

        impl $name {
            /// Every one.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that it is parsed from.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }

        impl std::str::FromStr for $name {
            type Err = crate::ParseError;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                match name {
                    $($text $(| $alias)? => Ok(Self::$variant),)*
                    _ => Err(crate::ParseError::new($what, name, concat!("one of", $(" ", $text),*))),
                }
            }
        }
    };
}

pub(super) use choices;

choices! {
    /// How a uniform buffer is declared on OpenGL.
    UniformBlocks "form of uniform blocks" {
        /// declares a block, where the target has them. This is the default.
        Blocks "blocks",
        /// declares a plain uniform for each member.
        Loose "loose",
        /// declares one `vec4` array, which takes the buffer's bytes as they are.
        Flat "flat",
    }
}

choices! {
    /// A precision of GLSL ES.
    Precision "precision" { Medium "mediump", High "highp", }
}

choices! {
    /// A format of pixel local storage.
    PixelLocalFormat "pixel local format" {
        R11fG11fB10f "r11f_g11f_b10f", R32f "r32f", Rg16f "rg16f", Rgb10A2 "rgb10_a2", Rgba8 "rgba8", Rg16 "rg16",
        Rgba8i "rgba8i", Rg16i "rg16i", Rgb10A2ui "rgb10_a2ui", Rgba8ui "rgba8ui", Rg16ui "rg16ui", R32ui "r32ui",
    }
}

choices! {
    /// A change of coordinates.
    Fixup "fix-up" {
        /// negates the position's Y, in the last stage that works on vertices.
        FlipY "flip-y",
        /// takes the position's depth from 0..1 to OpenGL's -1..1.
        SignedDepth "signed-depth",
        /// takes the position's depth from -1..1 to 0..1.
        UnsignedDepth "unsigned-depth",
        /// mirrors `FragCoord`, the sample position, Y derivatives and interpolation offsets. For `FragCoord`, which only
        /// OpenGL can mirror, the host supplies the [framebuffer's height](crate::ResourceKind::FramebufferHeight).
        FlipFragmentY "flip-fragment-y",
        /// mirrors `PointCoord`.
        FlipPointCoord "flip-point-coord",
        /// negates `FrontFacing`, for a host that swaps the face to cull and not the front face.
        FlipFacing "flip-facing",
        /// swaps the tessellator's winding, as OpenGL's domain has its origin at the lower left.
        FlipTessellation "flip-tessellation",
    }
}

choices! {
    /// What a program draws to. It matters on OpenGL, which shows the first row of a framebuffer at the bottom.
    Surface "surface" {
        /// gets the picture the same way up as on Vulkan, and so with its rows in the opposite order.
        Window "window",
        /// gets its rows in the same order as on Vulkan, to be sampled, fetched or read back as there.
        Texture "texture",
    }
}

choices! {
    /// Resources of one class compete for the same slots.
    SlotClass "class of slots" {
        /// or `b`: uniform buffer bindings and constant buffer registers.
        Uniform "uniform" | "b",
        /// or `t`: texture units and shader resource registers.
        Texture "texture" | "t",
        /// or `s`: sampler registers.
        Sampler "sampler" | "s",
        /// or `u`: storage buffer bindings and unordered-access registers.
        Storage "storage" | "u",
        /// is for image units, which Direct3D does not have.
        Image "image",
    }
}

impl SlotClass {
    pub(crate) fn lowered(self) -> spvx_lower::target::SlotClass {
        match self {
            Self::Uniform => spvx_lower::target::SlotClass::Uniform,
            Self::Texture => spvx_lower::target::SlotClass::Texture,
            Self::Sampler => spvx_lower::target::SlotClass::Sampler,
            Self::Storage => spvx_lower::target::SlotClass::Storage,
            Self::Image => spvx_lower::target::SlotClass::Image,
        }
    }

    pub(crate) fn from_lowered(class: spvx_lower::target::SlotClass) -> Option<Self> {
        class.name().parse().ok()
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for SlotClass {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

choices! {
    /// The domain, the spacing or the winding of a tessellator, or that it makes points.
    TessellationMode "tessellation mode" {
        Triangles "triangles", Quads "quads", Isolines "isolines", EqualSpacing "equal", FractionalEven "fractional-even",
        FractionalOdd "fractional-odd", Clockwise "cw", CounterClockwise "ccw", Points "points",
    }
}

choices! {
    /// How Direct3D binds a resource.
    View "view" {
        /// is a shader resource view, at a `t` register.
        ShaderResource "srv",
        /// is an unordered-access view, at a `u` register.
        UnorderedAccess "uav",
    }
}

/// Declares choices that lowering also has, under the same names, with the conversion to lowering's type.
macro_rules! lowered_choices {
    ($(#[$doc:meta])* $name:ident $what:literal $variants:tt) => {
        lowered_choices! { $(#[$doc])* $name $what as spvx_lower::target::$name, $variants }
    };
    ($(#[$doc:meta])* $name:ident $what:literal as $lowered:ty, { $($variant:ident $text:literal,)* }) => {
        choices! { $(#[$doc])* $name $what { $($variant $text,)* } }

        impl $name {
            pub(super) fn lowered(self) -> $lowered {
                match self { $(Self::$variant => <$lowered>::$variant,)* }
            }
        }
    };
}

lowered_choices! {
    /// The kind of primitive that reaches the rasteriser.
    Topology "topology" { Points "points", Lines "lines", Triangles "triangles", }
}

lowered_choices! {
    /// What the texels of an image of floats are stored as.
    TexelKind "kind of texel" { Float "float", Unorm "unorm", Snorm "snorm", }
}

lowered_choices! {
    /// What a sampler does with a coordinate outside the texture.
    AddressMode "address mode" { Repeat "repeat", Mirror "mirror", Clamp "clamp", }
}

lowered_choices! {
    /// What a storage buffer that is only read is declared as on OpenGL.
    StorageBuffers "form of storage buffers" { Blocks "blocks", BufferTextures "buffer-textures", Textures2d "2d-textures", }
}

lowered_choices! {
    /// The format of a storage image, by its name in GLSL.
    StorageFormat "image format" as spirv::ImageFormat, {
        Rgba32f "rgba32f", Rgba16f "rgba16f", R32f "r32f", Rgba8 "rgba8", Rgba8Snorm "rgba8_snorm",
        Rg32f "rg32f", Rg16f "rg16f", R11fG11fB10f "r11f_g11f_b10f", R16f "r16f", Rgba16 "rgba16",
        Rgb10A2 "rgb10_a2", Rg16 "rg16", Rg8 "rg8", R16 "r16", R8 "r8", Rgba16Snorm "rgba16_snorm",
        Rg16Snorm "rg16_snorm", Rg8Snorm "rg8_snorm", R16Snorm "r16_snorm", R8Snorm "r8_snorm",
        Rgba32i "rgba32i", Rgba16i "rgba16i", Rgba8i "rgba8i", R32i "r32i", Rg32i "rg32i", Rg16i "rg16i",
        Rg8i "rg8i", R16i "r16i", R8i "r8i", Rgba32ui "rgba32ui", Rgba16ui "rgba16ui", Rgba8ui "rgba8ui",
        R32ui "r32ui", Rgb10a2ui "rgb10_a2ui", Rg32ui "rg32ui", Rg16ui "rg16ui", Rg8ui "rg8ui", R16ui "r16ui",
        R8ui "r8ui",
    }
}

impl TessellationMode {
    pub(super) fn lowered(self) -> ExecutionMode {
        match self {
            Self::Triangles => ExecutionMode::Triangles,
            Self::Quads => ExecutionMode::Quads,
            Self::Isolines => ExecutionMode::Isolines,
            Self::EqualSpacing => ExecutionMode::SpacingEqual,
            Self::FractionalEven => ExecutionMode::SpacingFractionalEven,
            Self::FractionalOdd => ExecutionMode::SpacingFractionalOdd,
            Self::Clockwise => ExecutionMode::VertexOrderCw,
            Self::CounterClockwise => ExecutionMode::VertexOrderCcw,
            Self::Points => ExecutionMode::PointMode,
        }
    }
}

impl UniformBlocks {
    pub(super) fn lowered(self) -> spvx_lower::target::UniformBlocks {
        match self {
            Self::Blocks => spvx_lower::target::UniformBlocks::Blocks,
            Self::Loose => spvx_lower::target::UniformBlocks::Loose,
            Self::Flat => spvx_lower::target::UniformBlocks::Flat,
        }
    }
}

impl Precision {
    pub(super) fn lowered(self) -> spvx_lower::target::Precision {
        if self == Self::High { spvx_lower::target::Precision::High } else { spvx_lower::target::Precision::Medium }
    }
}

impl PixelLocalFormat {
    pub(super) fn at(self, location: u32) -> PixelLocal {
        let (scalar, lanes) = match self {
            Self::R32f => (Scalar::F32, 1),
            Self::Rg16f | Self::Rg16 => (Scalar::F32, 2),
            Self::R11fG11fB10f => (Scalar::F32, 3),
            Self::Rgb10A2 | Self::Rgba8 => (Scalar::F32, 4),
            Self::Rg16i => (Scalar::I32, 2),
            Self::Rgba8i => (Scalar::I32, 4),
            Self::R32ui => (Scalar::U32, 1),
            Self::Rg16ui => (Scalar::U32, 2),
            Self::Rgb10A2ui | Self::Rgba8ui => (Scalar::U32, 4),
        };
        PixelLocal { is_output: false, location, format: self.name(), ty: Type::vector(scalar, lanes) }
    }

    /// Makes the subpass input with this attachment index read from pixel local storage of this format.
    pub(super) fn hold_attachment(self, attachment: u32, options: &mut spvx_lower::target::Options) {
        // The top bit keeps the location apart from those of real inputs.
        let stored = self.at(attachment | 1 << 31);
        options.pixel_local.push(stored);
        options.attachments.push((attachment, Attachment::PixelLocal { location: stored.location, ty: stored.ty }));
    }
}
