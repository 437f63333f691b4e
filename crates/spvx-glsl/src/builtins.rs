//! Built-in variables.

use spirv::BuiltIn;
use spvx_ir::{Scalar, Type};

use crate::features::Feature;

pub(crate) struct Description {
    /// On Vulkan.
    pub name: &'static str,
    /// Of the variable, or of an element if it is an array.
    pub ty: Type,
    pub feature: Option<Feature>,
}

pub(crate) fn describe(builtin: BuiltIn, is_output: bool) -> Option<Description> {
    use Feature::*;
    const UVEC3: Type = Type::vector(Scalar::U32, 3);
    const UVEC4: Type = Type::vector(Scalar::U32, 4);
    let vec = |lanes| Type::FLOAT.with_lanes(lanes);
    let (name, ty, feature) = match builtin {
        BuiltIn::Position => ("gl_Position", vec(4), None),
        BuiltIn::PointSize => ("gl_PointSize", Type::FLOAT, None),
        BuiltIn::ClipDistance => ("gl_ClipDistance", Type::FLOAT, Some(ClipDistance)),
        BuiltIn::CullDistance => ("gl_CullDistance", Type::FLOAT, Some(ClipDistance)),
        BuiltIn::VertexIndex | BuiltIn::VertexId => ("gl_VertexIndex", Type::INT, None),
        BuiltIn::InstanceIndex | BuiltIn::InstanceId => ("gl_InstanceIndex", Type::INT, None),
        BuiltIn::BaseVertex => ("gl_BaseVertex", Type::INT, Some(DrawParameters)),
        BuiltIn::BaseInstance => ("gl_BaseInstance", Type::INT, Some(DrawParameters)),
        BuiltIn::DrawIndex => ("gl_DrawID", Type::INT, Some(DrawParameters)),
        BuiltIn::ViewIndex => ("gl_ViewIndex", Type::INT, Some(Multiview)),
        BuiltIn::DeviceIndex => ("gl_DeviceIndex", Type::INT, Some(DeviceGroup)),
        BuiltIn::PrimitiveId => ("gl_PrimitiveID", Type::INT, Some(PrimitiveInputs)),
        BuiltIn::Layer => ("gl_Layer", Type::INT, Some(if is_output { LayerOutput } else { PrimitiveInputs })),
        BuiltIn::ViewportIndex => {
            ("gl_ViewportIndex", Type::INT, Some(if is_output { LayerOutput } else { ViewportInput }))
        }
        BuiltIn::FragCoord => ("gl_FragCoord", vec(4), None),
        BuiltIn::PointCoord => ("gl_PointCoord", vec(2), None),
        BuiltIn::FrontFacing => ("gl_FrontFacing", Type::BOOL, None),
        BuiltIn::FragDepth => ("gl_FragDepth", Type::FLOAT, None),
        BuiltIn::FragStencilRefEXT => ("gl_FragStencilRefARB", Type::INT, Some(StencilExport)),
        BuiltIn::SampleId => ("gl_SampleID", Type::INT, Some(SampleVariables)),
        BuiltIn::SamplePosition => ("gl_SamplePosition", vec(2), Some(SampleVariables)),
        BuiltIn::SampleMask => {
            (if is_output { "gl_SampleMask" } else { "gl_SampleMaskIn" }, Type::INT, Some(SampleVariables))
        }
        BuiltIn::ShadingRateKHR => ("gl_ShadingRateEXT", Type::INT, Some(ShadingRate)),
        BuiltIn::PrimitiveShadingRateKHR => ("gl_PrimitiveShadingRateEXT", Type::INT, Some(ShadingRate)),
        BuiltIn::BaryCoordKHR => ("gl_BaryCoordEXT", vec(3), Some(Barycentric)),
        BuiltIn::BaryCoordNoPerspKHR => ("gl_BaryCoordNoPerspEXT", vec(3), Some(Barycentric)),
        BuiltIn::NumWorkgroups => ("gl_NumWorkGroups", UVEC3, None),
        BuiltIn::WorkgroupSize => ("gl_WorkGroupSize", UVEC3, None),
        BuiltIn::WorkgroupId => ("gl_WorkGroupID", UVEC3, None),
        BuiltIn::LocalInvocationId => ("gl_LocalInvocationID", UVEC3, None),
        BuiltIn::GlobalInvocationId => ("gl_GlobalInvocationID", UVEC3, None),
        BuiltIn::LocalInvocationIndex => ("gl_LocalInvocationIndex", Type::UINT, None),
        BuiltIn::SubgroupSize => ("gl_SubgroupSize", Type::UINT, Some(Subgroups)),
        BuiltIn::SubgroupLocalInvocationId => ("gl_SubgroupInvocationID", Type::UINT, Some(Subgroups)),
        BuiltIn::NumSubgroups => ("gl_NumSubgroups", Type::UINT, Some(Subgroups)),
        BuiltIn::SubgroupId => ("gl_SubgroupID", Type::UINT, Some(Subgroups)),
        BuiltIn::SubgroupEqMask => ("gl_SubgroupEqMask", UVEC4, Some(SubgroupBallot)),
        BuiltIn::SubgroupGeMask => ("gl_SubgroupGeMask", UVEC4, Some(SubgroupBallot)),
        BuiltIn::SubgroupGtMask => ("gl_SubgroupGtMask", UVEC4, Some(SubgroupBallot)),
        BuiltIn::SubgroupLeMask => ("gl_SubgroupLeMask", UVEC4, Some(SubgroupBallot)),
        BuiltIn::SubgroupLtMask => ("gl_SubgroupLtMask", UVEC4, Some(SubgroupBallot)),
        _ => return None,
    };
    Some(Description { name, ty, feature })
}

/// The name on OpenGL, where it differs. Lowering has added the base instance where that is needed.
pub(crate) fn opengl_name(builtin: BuiltIn, version: u16) -> Option<&'static str> {
    Some(match builtin {
        BuiltIn::VertexIndex | BuiltIn::VertexId => "gl_VertexID",
        BuiltIn::InstanceIndex | BuiltIn::InstanceId => "gl_InstanceID",
        BuiltIn::BaseVertex if version < 460 => "gl_BaseVertexARB",
        BuiltIn::BaseInstance if version < 460 => "gl_BaseInstanceARB",
        BuiltIn::DrawIndex if version < 460 => "gl_DrawIDARB",
        _ => return None,
    })
}
