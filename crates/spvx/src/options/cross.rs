//! The options for hosts that were written against SPIRV-Cross.

use spvx_lower::{Attachment, Cross, PixelLocal};

use super::choices::choices;
use super::{Options, PixelLocalFormat};

macro_rules! cross_options {
    ($($(#[$doc:meta])* $variant:ident $text:literal $flag:ident,)*) => {
        choices! {
            /// A convention or a switch of SPIRV-Cross, for [`Options::with_cross_option`].
            CrossOption "option of SPIRV-Cross" { $($(#[$doc])* $variant $text,)* }
        }

        impl CrossOption {
            fn lowered(self) -> Cross {
                match self { $(Self::$variant => Cross::$flag,)* }
            }
        }
    };
}

cross_options! {
    /// gives a host that tool's names, slots, semantics, signatures and macros. On OpenGL the push constants are then a
    /// plain uniform, and resources of different sets may share a slot. [`link`](crate::link()) keeps its own.
    Interface "interface" INTERFACE,
    /// declares the resources that the entry point does not use, too.
    UnusedResources "unused-resources" UNUSED_RESOURCES,
    /// with `interface`, keeps the push constants a block on OpenGL.
    PushConstantBlock "push-constant-block" PUSH_CONSTANT_BLOCK,
    /// with `interface`, gives an image that is combined with a sampler the image's binding. Otherwise it has none.
    InheritedBindings "inherited-bindings" INHERITED_BINDINGS,
    /// with `interface`, writes no `binding` where that needs an extension.
    No420Pack "no-420pack" NO_420PACK,
    /// with `interface`, gives each column of a matrix attribute the semantic of its own location.
    ColumnSemantics "column-semantics" COLUMN_SEMANTICS,
    /// with `interface`, leaves the register of the push constants to the compiler, even if they have a binding.
    AutoPush "auto-push" AUTO_PUSH,
    /// likewise leaves it the `b` registers of uniform buffers.
    AutoCbv "auto-cbv" AUTO_CBV,
    /// likewise leaves it the `t` registers.
    AutoSrv "auto-srv" AUTO_SRV,
    /// likewise leaves it the `u` registers.
    AutoUav "auto-uav" AUTO_UAV,
    /// likewise leaves it the `s` registers.
    AutoSampler "auto-sampler" AUTO_SAMPLER,
    /// adds no base vertex and no base instance to the target's own indices.
    ZeroBases "zero-bases" ZERO_BASES,
    /// on `vulkan`, reaches an image that has no sampler through `SPIRV_Cross_DummySampler`, at set 0 and binding 0.
    DummySampler "dummy-sampler" DUMMY_SAMPLER,
    /// takes a storage image for read-only or write-only by its decorations, and not by its use.
    DeclaredImageAccess "declared-image-access" DECLARED_IMAGE_ACCESS,
    /// makes a [framebuffer fetch](Options::with_framebuffer_fetch) `noncoherent`.
    NoncoherentFetch "noncoherent-fetch" NONCOHERENT_FETCH,
    /// lets comparisons, `min`, `max` and `clamp` give anything for NaN.
    RelaxedNan "relaxed-nan" RELAXED_NAN,
    /// gives each result a variable.
    Temporaries "temporaries" TEMPORARIES,
    /// holds 16-bit numbers in 32 bits on every shader model.
    No16BitTypes "no-16-bit-types" NO_16_BIT_TYPES,
    /// makes the output `Position` private, unless invocations share it.
    NoPosition "no-position" NO_POSITION,
    /// does so for `PointSize`.
    NoPointSize "no-point-size" NO_POINT_SIZE,
    /// does so for `ClipDistance`.
    NoClipDistance "no-clip-distance" NO_CLIP_DISTANCE,
    /// does so for `CullDistance`.
    NoCullDistance "no-cull-distance" NO_CULL_DISTANCE,
}

impl Options {
    /// Follows SPIRV-Cross in one more way.
    pub fn with_cross_option(mut self, option: CrossOption) -> Self {
        self.source.cross |= option.lowered();
        self
    }

    /// In GLSL, declares the plain uniform, image, input or output that the source calls `variable` with another type.
    /// That is written as it is.
    pub fn with_variable_type(mut self, variable: impl Into<String>, ty: impl Into<String>) -> Self {
        self.source.variable_types.push((variable.into(), ty.into()));
        self
    }

    /// In GLSL, does not declare such a variable, and writes `substitute` for it, which the driver or a header line
    /// declares.
    pub fn with_substitute(mut self, variable: impl Into<String>, substitute: impl Into<String>) -> Self {
        self.source.substitutes.push((variable.into(), substitute.into()));
        self
    }

    /// Reads the subpass input with this attachment index from pixel local storage, in GLSL ES.
    pub fn with_pixel_local_attachment(mut self, attachment: u32, format: PixelLocalFormat) -> Self {
        // No input has such a location.
        let stored @ PixelLocal { location, ty, .. } = format.at(attachment | 1 << 31);
        self.source.pixel_local.push(stored);
        self.source.attachments.push((attachment, Attachment::PixelLocal { location, ty }));
        self
    }

    /// On `vulkan`, declares what lies in a descriptor heap at this set and binding.
    pub fn with_heap_binding(mut self, set: u32, binding: u32) -> Self {
        self.source.heap_binding = Some((set, binding));
        self
    }
}
