//! The names that FXC or DXC keeps for itself, and those that spvx's own text uses.

use std::sync::LazyLock;

use spvx_emit::Vocabulary;

const KEYWORDS: &str = "
    alignas alignof and_eq AppendStructuredBuffer asm_fragment auto bitand bitor BlendState break Buffer
    BuiltInTriangleIntersectionAttributes ByteAddressBuffer case catch cbuffer center centroid char char16_t char32_t
    class column_major compile compile_fragment CompileShader compl ComputeShader const const_cast constexpr
    ConstantBuffer ConsumeStructuredBuffer continue decltype default defined delete DepthStencilState
    DepthStencilView discard do DomainShader dx dynamic_cast else enum explicit export extern false FeedbackTexture2D
    for friend fxgroup GeometryShader globallycoherent goto groupshared hlsl HullShader Hullshader if in indices
    inline inout InputPatch interface line lineadj linear LineStream long main matrix mutable namespace new noexcept
    nointerpolation noperspective not_eq NULL nullptr operator or_eq out OutputPatch packoffset payload pixelfragment
    PixelShader pixelshader point PointStream precise primitives private protected public RasterizerState RayDesc
    RayQuery RaytracingAccelerationStructure register reinterpret_cast RenderTargetView reordercoherent
    ResourceDescriptorHeap return row_major sample sampler sampler1D sampler2D sampler3D sampler_state
    SamplerComparisonState samplerCUBE SamplerDescriptorHeap SamplerState shared short signed sizeof snorm stateblock
    stateblock_state static static_assert static_cast std string struct StructuredBuffer SubpassInput SubpassInputMS
    switch tbuffer technique10 technique11 template texture Texture texture1D texture2D texture3D TextureBuffer
    textureCUBE this thread_local throw triangle triangleadj TriangleStream true try typedef typeid typename typeof
    uniform union unorm unsigned using vector vertexfragment VertexShader vertexshader vertices virtual vk void
    volatile wchar_t while xor xor_eq int8_t4_packed uint8_t4_packed StageInput StageOutput stage_input stage_output
    StageOutput1 StageOutput2 StageOutput3 StagePatch StagePrimitive stage_output1 stage_output2 stage_output3
    stage_patch stage_primitive stage_indices stage_stream stage_stream1 stage_stream2 stage_stream3 patch_main";

const FUNCTIONS: &str = "
    abort abs acos AddUint64 all AllMemoryBarrier AllMemoryBarrierWithGroupSync and any asdouble asfloat asfloat16
    asin asint asint16 asuint asuint16 atan atan2 Barrier ceil CheckAccessFullyMapped clamp clip cos cosh countbits
    cross D3DCOLORtoUBYTE4 ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees determinant DeviceMemoryBarrier
    DeviceMemoryBarrierWithGroupSync distance dot dot2add dot4add_i8packed dot4add_u8packed dst errorf
    EvaluateAttributeAtSample EvaluateAttributeCentroid EvaluateAttributeSnapped exp exp2 f16tof32 f32tof16
    faceforward firstbithigh firstbitlow floor fma fmod frac frexp fwidth GetAttributeAtVertex GroupMemoryBarrier
    GroupMemoryBarrierWithGroupSync InstanceID InstanceIndex InterlockedAdd InterlockedAnd InterlockedCompareExchange
    InterlockedCompareStore InterlockedExchange InterlockedMax InterlockedMin InterlockedOr InterlockedXor isfinite
    IsHelperLane isinf isnan isnormal ldexp length lerp lit log log10 log2 mad max min modf msad4 mul noise
    NonUniformResourceIndex normalize not or pow PrimitiveIndex printf QuadAll QuadAny QuadReadAcrossDiagonal
    QuadReadAcrossX QuadReadAcrossY QuadReadLaneAt radians rcp reflect refract reversebits round rsqrt saturate
    select sign sin sincos sinh smoothstep sqrt step tan tanh tex1D tex2D tex2Dbias tex2Dgrad tex2Dlod tex2Dproj
    tex3D texCUBE TraceRay transpose trunc WaveActiveAllEqual WaveActiveAllTrue WaveActiveAnyTrue WaveActiveBallot
    WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor WaveActiveCountBits WaveActiveMax WaveActiveMin
    WaveActiveProduct WaveActiveSum WaveGetLaneCount WaveGetLaneIndex WaveIsFirstLane WaveMatch WavePrefixCountBits
    WavePrefixProduct WavePrefixSum WaveReadLaneAt WaveReadLaneFirst AcceptHitAndEndSearch CallShader DispatchMesh
    DispatchRaysDimensions DispatchRaysIndex GeometryIndex HitKind IgnoreHit InterlockedCompareExchangeFloatBitwise
    ObjectRayDirection ObjectRayOrigin ObjectToWorld ObjectToWorld3x4 ObjectToWorld4x3 RayFlags RayTCurrent RayTMin
    ReportHit SetMeshOutputCounts WorldRayDirection WorldRayOrigin WorldToObject WorldToObject3x4 WorldToObject4x3
    tex1Dbias tex1Dgrad tex1Dlod tex1Dproj tex3Dbias tex3Dgrad tex3Dlod tex3Dproj texCUBEbias texCUBEgrad texCUBElod
    texCUBEproj
    WaveMultiPrefixBitAnd WaveMultiPrefixBitOr WaveMultiPrefixBitXor WaveMultiPrefixCountBits WaveMultiPrefixProduct
    WaveMultiPrefixSum AllocateRayQuery CreateResourceFromHeap GetGroupWaveCount GetGroupWaveIndex
    GetRemainingRecursionLevels GetRenderTargetSampleCount GetRenderTargetSamplePosition
    InterlockedCompareStoreFloatBitwise Process2DQuadTessFactorsAvg Process2DQuadTessFactorsMax
    Process2DQuadTessFactorsMin ProcessIsolineTessFactors ProcessQuadTessFactorsAvg ProcessQuadTessFactorsMax
    ProcessQuadTessFactorsMin ProcessTriTessFactorsAvg ProcessTriTessFactorsMax ProcessTriTessFactorsMin pack_clamp_s8
    pack_clamp_u8 pack_s8 pack_u8 source_mark unpack_s8s16 unpack_s8s32 unpack_u8u16 unpack_u8u32";

pub(crate) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let scalars = "bool, int, uint, dword, half, float, double, min10float, min16float, min12int, min16int, min16uint, \
        int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, float16_t, float32_t, float64_t";
    let textures = [", RW, RasterizerOrdered", "Texture", "1D, 2D, 3D, Cube, 2DMS", ", Array"];
    let buffers = ["RW, RasterizerOrdered", ", ByteAddress, Structured", "Buffer"];
    let families: [&[&str]; 4] = [&[scalars], &[scalars, "1, 2, 3, 4", ", x1, x2, x3, x4"], &textures, &buffers];
    Vocabulary::new(KEYWORDS, &families, FUNCTIONS, |name| {
        // FXC knows these in any case, and DXC has C's keywords that start with an underscore and a capital.
        let is_effect_word = ["pass", "technique", "asm", "decl"].iter().any(|word| word.eq_ignore_ascii_case(name));
        let is_c_word = matches!(
            name,
            "_Alignas"
                | "_Alignof"
                | "_Atomic"
                | "_Bool"
                | "_Complex"
                | "_Generic"
                | "_Imaginary"
                | "_Noreturn"
                | "_Pragma"
        );
        is_effect_word
            || is_c_word
            || name.starts_with("spvx_")
            || name.starts_with("SPVX_")
            || ["RAY_FLAG_", "HIT_KIND_", "COMMITTED_", "CANDIDATE_"].iter().any(|prefix| name.starts_with(prefix))
    })
});
