//! The options for hosts that were written against SPIRV-Cross.

use spvx_lower::target::Policies;

use super::choices::choices;

macro_rules! cross_options {
    ($($(#[$doc:meta])* $variant:ident $text:literal => $policies:expr,)*) => {
        choices! {
            /// A convention or a switch of SPIRV-Cross, for [`with_cross_option`](super::Options::with_cross_option).
            CrossOption "option of SPIRV-Cross" { $($(#[$doc])* $variant $text,)* }
        }

        impl CrossOption {
            pub(super) fn lowered(self) -> Policies {
                match self { $(Self::$variant => $policies,)* }
            }
        }
    };
}

cross_options! {
    /// gives a host that tool's names, slots, semantics, signatures and macros. On OpenGL the push constants are then a
    /// plain uniform, and resources of different sets may share a slot. [`link`](crate::link()) keeps its own.
    Interface "interface" => spvx_lower::compat::INTERFACE,
    /// declares the resources that the entry point does not use, too.
    UnusedResources "unused-resources" => Policies::UNUSED_RESOURCES,
    /// with `interface`, keeps the push constants a block on OpenGL.
    PushConstantBlock "push-constant-block" => Policies::PUSH_CONSTANT_BLOCK,
    /// with `interface`, gives an image that is combined with a sampler the image's binding. Otherwise it has none.
    InheritedBindings "inherited-bindings" => Policies::INHERITED_BINDINGS,
    /// with `interface`, writes no `binding` where that needs an extension.
    No420Pack "no-420pack" => Policies::NO_BINDING_EXTENSION,
    /// with `interface`, gives each column of a matrix attribute the semantic of its own location.
    ColumnSemantics "column-semantics" => Policies::COLUMN_SEMANTICS,
    /// with `interface`, leaves the register of the push constants to the compiler, even if they have a binding.
    AutoPush "auto-push" => Policies::AUTO_PUSH,
    /// likewise leaves it the `b` registers of uniform buffers.
    AutoCbv "auto-cbv" => Policies::AUTO_CBV,
    /// likewise leaves it the `t` registers.
    AutoSrv "auto-srv" => Policies::AUTO_SRV,
    /// likewise leaves it the `u` registers.
    AutoUav "auto-uav" => Policies::AUTO_UAV,
    /// likewise leaves it the `s` registers.
    AutoSampler "auto-sampler" => Policies::AUTO_SAMPLER,
    /// adds no base vertex and no base instance to the target's own indices.
    ZeroBases "zero-bases" => Policies::ZERO_BASES,
    /// on `vulkan`, reaches an image that has no sampler through `SPIRV_Cross_DummySampler`, at set 0 and binding 0.
    DummySampler "dummy-sampler" => Policies::DUMMY_SAMPLER,
    /// takes a storage image for read-only or write-only by its decorations, and not by its use.
    DeclaredImageAccess "declared-image-access" => Policies::DECLARED_IMAGE_ACCESS,
    /// makes a [framebuffer fetch](super::Options::with_framebuffer_fetch) `noncoherent`.
    NoncoherentFetch "noncoherent-fetch" => Policies::NONCOHERENT_FETCH,
    /// lets comparisons, `min`, `max` and `clamp` give anything for NaN.
    RelaxedNan "relaxed-nan" => Policies::IGNORE_NAN,
    /// gives each result a variable.
    Temporaries "temporaries" => Policies::PINNED_RESULTS,
    /// holds 16-bit numbers in 32 bits on every shader model.
    No16BitTypes "no-16-bit-types" => Policies::NO_16_BIT_TYPES,
    /// makes the output `Position` private, unless invocations share it.
    NoPosition "no-position" => Policies::PRIVATE_POSITION,
    /// does so for `PointSize`.
    NoPointSize "no-point-size" => Policies::PRIVATE_POINT_SIZE,
    /// does so for `ClipDistance`.
    NoClipDistance "no-clip-distance" => Policies::PRIVATE_CLIP_DISTANCE,
    /// does so for `CullDistance`.
    NoCullDistance "no-cull-distance" => Policies::PRIVATE_CULL_DISTANCE,
}
