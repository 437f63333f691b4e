//! What lowering knows of its target. All of it is read-only.
//!
//! A back end describes each of its versions with a [`Profile`], which has three kinds of flag:
//!
//! | | Says | Ask with |
//! |---|---|---|
//! | [`Capabilities`] | What the language can express | `can` |
//! | [`Workarounds`] | Which valid source a compiler gets wrong | `avoids` |
//! | [`Policies`] | Which of several right ways the API or the host expects | `follows` |

mod capabilities;
mod choices;
mod flags;
mod languages;
mod naming;
mod neighbours;
mod operations;
mod options;
mod policies;
mod profile;
pub mod tessellation;
mod workarounds;

use spvx_ir::{Error, ResourceKind, Result, Traits, Type, Types};

pub use self::capabilities::Capabilities;
pub use self::choices::{
    AddressMode, Attachment, Fixups, PixelLocal, Precision, StorageBuffers, TexelKind, Topology, UniformBlocks,
};
use self::languages::{HAS_HLSL, POSSIBLE_POLICIES, POSSIBLE_WORKAROUNDS, SURE_CAPABILITIES};
pub(crate) use self::naming::TakenNames;
pub use self::naming::{Claim, Naming, OwnNames};
pub use self::neighbours::{CarriedDistances, Neighbours, PointLocations};
pub use self::operations::{
    INTERPOLATIONS, SPARSE_KINDS, has_low_precision, has_out_argument, is_float_control, opposite,
};
pub use self::options::Options;
pub use self::policies::Policies;
pub use self::profile::{Api, ImageCalls, Profile, Samplers, SlotClass, SlotLimits, Subgroups};
pub use self::workarounds::Workarounds;

#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub profile: &'a Profile,
    pub options: &'a Options,
    pub naming: &'a dyn Naming,
}

impl Target<'_> {
    /// Whether the target has all of `capabilities`.
    #[inline]
    pub fn can(&self, capabilities: Capabilities) -> bool {
        SURE_CAPABILITIES.union(self.profile.capabilities).contains(capabilities)
    }

    #[inline]
    pub fn avoids(&self, fault: Workarounds) -> bool {
        POSSIBLE_WORKAROUNDS.contains(fault) && self.profile.workarounds.contains(fault)
    }

    /// Whether the back end or an option asks for this policy.
    #[inline]
    pub fn follows(&self, policy: Policies) -> bool {
        POSSIBLE_POLICIES.contains(policy) && (self.profile.policies | self.options.policies).contains(policy)
    }

    #[inline]
    pub fn is_direct3d(&self) -> bool {
        HAS_HLSL && self.profile.api == Api::Direct3D
    }

    #[inline]
    pub fn image_calls(&self) -> ImageCalls {
        if HAS_HLSL { self.profile.image_calls } else { ImageCalls::Functions }
    }

    /// Whether the host binds by the manifest. A host of SPIRV-Cross does not, so it cannot be asked for a stand-in.
    pub fn reads_manifest(&self) -> bool {
        !self.follows(Policies::DECLARED_SLOTS)
    }

    /// Whether the host draws each view by itself, and supplies its index.
    pub fn takes_view_from_host(&self) -> bool {
        let is_needed = !self.can(Capabilities::MULTIVIEW) && self.reads_manifest();
        (self.options.view_per_draw || is_needed) && self.profile.api != Api::Vulkan
    }

    /// Refuses the instruction at `offset` if the target has no types with these traits.
    pub fn check_types(&self, traits: Traits, offset: u32) -> Result<()> {
        if traits.contains(Traits::UNKNOWN) {
            return Err(Error::unsupported(offset, "the instruction uses a type that spvx cannot translate"));
        }
        let lacking = match traits & self.profile.lacking {
            all if all.contains(Traits::COOPERATIVE) => "cooperative matrices and vectors",
            all if all.contains(Traits::QUERY) => "ray queries and hit objects",
            all if all.contains(Traits::VERBATIM) => "the type that this instruction works on",
            all if all.contains(Traits::OPAQUE) => "acceleration structures and tensors",
            _ => return Ok(()),
        };
        Err(Error::unsupported(offset, format!("the target lacks {lacking}")))
    }

    /// The traits that mark a type whose values the target cannot assign as a whole.
    #[inline]
    pub fn unassignable(&self) -> Traits {
        let mut traits = Traits::empty();
        traits.set(Traits::SPECIALIZED, !self.can(Capabilities::SPECIALIZED_COPIES));
        traits.set(Traits::ARRAY, !self.can(Capabilities::ARRAY_VALUES));
        traits
    }

    pub fn keeps_nested_arrays(&self) -> bool {
        self.can(Capabilities::NESTED_ARRAYS) && !self.options.flattened_arrays
    }

    /// How a buffer of this kind is declared.
    #[inline]
    pub fn buffer_style(&self, kind: ResourceKind, result_id: Option<u32>) -> UniformBlocks {
        let is_listed = result_id.is_some_and(|id| self.options.flat_blocks.contains(&id));
        match kind {
            ResourceKind::PushConstants | ResourceKind::UniformBuffer
                if is_listed
                    && self.options.follows(Policies::TYPED_FLAT_BLOCKS)
                    && self.profile.api != Api::Vulkan =>
            {
                UniformBlocks::Flat
            }
            ResourceKind::PushConstants => self.profile.push_constants,
            ResourceKind::UniformBuffer => self.profile.uniform_blocks,
            _ => UniformBlocks::Blocks,
        }
    }

    /// Whether a separate image or sampler of type `ty` is declared only as part of a combined sampler.
    pub fn is_only_paired(&self, types: &Types, kind: ResourceKind, ty: Type) -> bool {
        let is_texel_buffer = types.image(types.innermost(ty)).is_none_or(|image| image.dim == spirv::Dim::DimBuffer);
        self.profile.samplers == Samplers::Combined
            && (kind == ResourceKind::Sampler || (kind == ResourceKind::Texture && !is_texel_buffer))
    }
}
