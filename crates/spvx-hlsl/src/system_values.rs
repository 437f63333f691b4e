//! What stands for each built-in: a semantic, or a function that gives its value.

use spirv::BuiltIn::{self, *};
use spvx_ir::{Scalar, Type};

use crate::Printer;
use crate::features::{Feature, has};

const FLOAT3: Type = Type::FLOAT.with_lanes(3);
const FLOAT4: Type = Type::FLOAT.with_lanes(4);
const UINT3: Type = Type::vector(Scalar::U32, 3);

#[derive(Clone, Copy)]
pub(crate) struct SystemValue {
    pub text: &'static str,
    /// The type that HLSL gives it, or void if that depends on the shader and lowering chooses it.
    pub ty: Type,
    pub feature: Option<Feature>,
}

impl SystemValue {
    pub fn is_call(self) -> bool {
        self.text.ends_with(')')
    }
}

pub(crate) fn describe(p: &Printer<'_>, builtin: BuiltIn) -> Option<SystemValue> {
    use spvx_ir::Stage;
    if !has(p, Feature::SystemValues) {
        let later = |value| SystemValue { feature: Some(Feature::SystemValues), ..value };
        return legacy(builtin).or_else(|| of_any_size(builtin).or(modern(builtin)).map(later));
    }
    let stage = p.program.entry.stage;
    let value = of_any_size(builtin).or(modern(builtin))?;
    Some(match builtin {
        PrimitiveId if stage.traces_rays() => SystemValue { text: "PrimitiveIndex()", ..value },
        InstanceId if stage.traces_rays() => SystemValue { text: "InstanceIndex()", ..value },
        InvocationId if stage == Stage::Geometry => {
            SystemValue { text: "SV_GSInstanceID", feature: Some(Feature::GeometryStreams), ..value }
        }
        Layer | ViewportIndex if stage == Stage::Vertex => SystemValue { feature: Some(Feature::LayerOutput), ..value },
        _ => value,
    })
}

/// The system value for a built-in whose size depends on the shader.
fn of_any_size(builtin: BuiltIn) -> Option<SystemValue> {
    let text = match builtin {
        ClipDistance => "SV_ClipDistance",
        CullDistance => "SV_CullDistance",
        TessLevelOuter => "SV_TessFactor",
        TessLevelInner => "SV_InsideTessFactor",
        _ => return None,
    };
    Some(SystemValue { text, ty: Type::VOID, feature: None })
}

pub(crate) fn legacy(builtin: BuiltIn) -> Option<SystemValue> {
    let (text, ty) = match builtin {
        Position => ("POSITION", FLOAT4),
        PointSize => ("PSIZE", Type::FLOAT),
        FragCoord => ("VPOS", Type::FLOAT.with_lanes(2)),
        FrontFacing => ("VFACE", Type::FLOAT),
        FragDepth => ("DEPTH", Type::FLOAT),
        _ => return None,
    };
    Some(SystemValue { text, ty, feature: None })
}

pub(crate) fn modern(builtin: BuiltIn) -> Option<SystemValue> {
    const TRANSFORM: Type = Type::matrix(FLOAT3, 4);
    let (text, ty, feature) = match builtin {
        Position | FragCoord => ("SV_Position", FLOAT4, None),
        VertexIndex | VertexId => ("SV_VertexID", Type::UINT, None),
        InstanceIndex | InstanceId => ("SV_InstanceID", Type::UINT, None),
        BaseVertex => ("SV_StartVertexLocation", Type::INT, Some(Feature::StartLocations)),
        BaseInstance => ("SV_StartInstanceLocation", Type::UINT, Some(Feature::StartLocations)),
        PrimitiveId => ("SV_PrimitiveID", Type::UINT, None),
        InvocationId => ("SV_OutputControlPointID", Type::UINT, None),
        TessCoord => ("SV_DomainLocation", FLOAT3, None),
        Layer => ("SV_RenderTargetArrayIndex", Type::UINT, None),
        ViewportIndex => ("SV_ViewportArrayIndex", Type::UINT, None),
        ViewIndex => ("SV_ViewID", Type::UINT, Some(Feature::Multiview)),
        FrontFacing => ("SV_IsFrontFace", Type::BOOL, None),
        SampleId => ("SV_SampleIndex", Type::UINT, Some(Feature::Multisampling)),
        SampleMask => ("SV_Coverage", Type::UINT, Some(Feature::Multisampling)),
        FullyCoveredEXT => ("SV_InnerCoverage", Type::UINT, Some(Feature::CoverageInput)),
        FragDepth => ("SV_Depth", Type::FLOAT, None),
        FragStencilRefEXT => ("SV_StencilRef", Type::UINT, Some(Feature::StencilExport)),
        ShadingRateKHR | PrimitiveShadingRateKHR => ("SV_ShadingRate", Type::UINT, Some(Feature::ShadingRate)),
        BaryCoordKHR | BaryCoordNoPerspKHR => ("SV_Barycentrics", FLOAT3, Some(Feature::Barycentrics)),
        WorkgroupId => ("SV_GroupID", UINT3, None),
        LocalInvocationId => ("SV_GroupThreadID", UINT3, None),
        GlobalInvocationId => ("SV_DispatchThreadID", UINT3, None),
        LocalInvocationIndex => ("SV_GroupIndex", Type::UINT, None),
        CullPrimitiveEXT => ("SV_CullPrimitive", Type::BOOL, None),
        PrimitiveLineIndicesEXT => ("stage_indices", Type::UINT.with_lanes(2), None),
        PrimitiveTriangleIndicesEXT => ("stage_indices", UINT3, None),
        SubgroupSize => ("WaveGetLaneCount()", Type::UINT, Some(Feature::Waves)),
        SubgroupLocalInvocationId => ("WaveGetLaneIndex()", Type::UINT, Some(Feature::Waves)),
        LaunchIdKHR => ("DispatchRaysIndex()", UINT3, None),
        LaunchSizeKHR => ("DispatchRaysDimensions()", UINT3, None),
        WorldRayOriginKHR => ("WorldRayOrigin()", FLOAT3, None),
        WorldRayDirectionKHR => ("WorldRayDirection()", FLOAT3, None),
        ObjectRayOriginKHR => ("ObjectRayOrigin()", FLOAT3, None),
        ObjectRayDirectionKHR => ("ObjectRayDirection()", FLOAT3, None),
        ObjectToWorldKHR => ("ObjectToWorld4x3()", TRANSFORM, None),
        WorldToObjectKHR => ("WorldToObject4x3()", TRANSFORM, None),
        RayTminKHR => ("RayTMin()", Type::FLOAT, None),
        RayTmaxKHR | HitTNV => ("RayTCurrent()", Type::FLOAT, None),
        InstanceCustomIndexKHR => ("InstanceID()", Type::UINT, None),
        HitKindKHR => ("HitKind()", Type::UINT, None),
        IncomingRayFlagsKHR => ("RayFlags()", Type::UINT, None),
        RayGeometryIndexKHR => ("GeometryIndex()", Type::UINT, Some(Feature::RayQueries)),
        _ => return None,
    };
    Some(SystemValue { text, ty, feature })
}
