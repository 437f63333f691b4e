//! The names that GLSL keeps for itself, in any version and with any extension that spvx asks for.

use std::sync::LazyLock;

use spvx_emit::Vocabulary;

const KEYWORDS: &str = "
    accelerationStructureEXT active asm atomic_uint attribute bool break buffer case cast centroid class coherent
    common const continue default defined demote devicecoherent discard do double else enum extern external false
    filter fixed flat float for goto half highp if in inline inout input int interface invariant layout length long lowp
    main mediump namespace noinline nonprivate nonuniformEXT noperspective out output packed partition patch
    pervertexEXT pervertexNV precise precision public queuefamilycoherent rayQueryEXT readonly resource restrict
    return row_major sample sampler samplerExternalOES samplerShadow shadercallcoherent shared short sizeof smooth
    static struct subgroupcoherent subroutine superp switch template this true typedef uint uniform union unsigned
    using varying void volatile while workgroupcoherent writeonly VULKAN int8_t uint8_t int16_t uint16_t int32_t
    uint32_t int64_t uint64_t float16_t float32_t float64_t sampler3DRect accelerationStructureNV
    bfloat16_t callableDataEXT callableDataInEXT callableDataInNV callableDataNV coopmat coopvecNV floate4m3_t
    floate5m2_t hitAttributeEXT hitAttributeNV hitObjectAttributeNV hitObjectEXT hitObjectNV ignoreIntersectionEXT
    perprimitiveEXT perprimitiveNV perviewNV rayPayloadEXT rayPayloadInEXT rayPayloadInNV rayPayloadNV taskNV
    taskPayloadSharedEXT tensorARM terminateInvocation terminateRayEXT";

const FUNCTIONS: &str = "
    abs acos acosh all allInvocations allInvocationsEqual any anyInvocation asin asinh atan atanh atomicAdd atomicAnd
    atomicCompSwap atomicCounter atomicCounterAdd atomicCounterDecrement atomicCounterIncrement atomicExchange
    atomicLoad atomicMax atomicMin atomicOr atomicStore atomicXor barrier beginInvocationInterlockARB bitCount
    bitfieldExtract bitfieldInsert bitfieldReverse ceil clamp controlBarrier cos cosh cross debugPrintfEXT degrees
    determinant dFdx dFdxCoarse dFdxFine dFdy dFdyCoarse dFdyFine distance dot doubleBitsToInt64 doubleBitsToUint64
    EmitStreamVertex EmitVertex endInvocationInterlockARB EndPrimitive EndStreamPrimitive equal exp exp2 faceforward
    findLSB findMSB float16BitsToInt16 float16BitsToUint16 floatBitsToInt floatBitsToUint floor fma fract frexp
    ftransform fwidth fwidthCoarse fwidthFine greaterThan greaterThanEqual groupMemoryBarrier helperInvocationEXT
    imageAtomicAdd imageAtomicAnd imageAtomicCompSwap imageAtomicExchange imageAtomicMax imageAtomicMin imageAtomicOr
    imageAtomicXor imageLoad imageSamples imageSize imageStore imulExtended int16BitsToFloat16 int64BitsToDouble
    intBitsToFloat interpolateAtCentroid interpolateAtOffset interpolateAtSample inverse inversesqrt isinf isnan
    ldexp length lessThan lessThanEqual log log2 matrixCompMult max max3 memoryBarrier memoryBarrierAtomicCounter
    memoryBarrierBuffer memoryBarrierImage memoryBarrierShared mid3 min min3 mix mod modf noise1 noise2 noise3 noise4
    normalize not notEqual outerProduct pack16 pack32 pack64 packDouble2x32 packFloat2x16 packHalf2x16 packInt2x32
    packSnorm2x16 packSnorm4x8 packUint2x32 packUnorm2x16 packUnorm4x8 pow radians reflect refract round roundEven
    shadow1D shadow2D sign sin sinh smoothstep sqrt step subpassLoad tan tanh texelFetch texelFetchOffset texture
    texture1DLod texture2DLod texture2DProj texture3DLod textureClampARB textureCubeLod textureGather
    textureGatherOffset textureGatherOffsets textureGrad textureGradClampARB textureGradOffset
    textureGradOffsetClampARB textureLod textureLodOffset textureOffset textureOffsetClampARB textureProj
    textureProjGrad textureProjGradOffset textureProjLod textureProjLodOffset textureProjOffset textureQueryLevels
    textureQueryLod textureSamples textureSize transpose trunc uaddCarry uint16BitsToFloat16 uint64BitsToDouble
    uintBitsToFloat umulExtended unpack16 unpack32 unpack8 unpackDouble2x32 unpackFloat2x16 unpackHalf2x16
    unpackInt2x32 unpackSnorm2x16 unpackSnorm4x8 unpackUint2x32 unpackUnorm2x16 unpackUnorm4x8 usubBorrow ballotARB
    ballotThreadNV clock2x32ARB clockARB clockRealtime2x32EXT clockRealtimeEXT executeCallableNV ignoreIntersectionNV
    readInvocationARB reportIntersectionNV shuffleNV sparseImageLoadARB sparseTexelFetchARB terminateRayNV
    textureQueryLOD traceNV";

pub(crate) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let vectors = [
        ", b, i, u, d, h, f, i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64, bf16, fe4m3, fe5m2",
        "vec",
        "2, 3, 4",
    ];
    let matrices = [", d, f16, f32, f64", "mat", "2, 3, 4", ", x2, x3, x4"];
    let images = [
        ", i, u, f16, i64, u64",
        "sampler, texture, image",
        "1D, 2D, 3D, Cube, 2DRect, Buffer, 2DMS",
        ", Array",
        ", Shadow",
    ];
    let attachments = [", i, u, f16", "subpassInput", ", MS"];
    let subgroups = "\
        Barrier, Elect, All, Any, AllEqual, Broadcast, BroadcastFirst, Ballot, InverseBallot, BallotBitExtract, \
        BallotBitCount, BallotInclusiveBitCount, BallotExclusiveBitCount, BallotFindLSB, BallotFindMSB, Shuffle, \
        ShuffleXor, ShuffleUp, ShuffleDown, QuadBroadcast, QuadSwapHorizontal, QuadSwapVertical, QuadSwapDiagonal, \
        MemoryBarrier, Rotate, ClusteredRotate, QuadAll, QuadAny";
    let reductions = ["subgroup", ", Inclusive, Exclusive, Clustered", "Add, Mul, Min, Max, And, Or, Xor"];
    let legacy = ["texture, shadow", "1D, 2D, 3D, Cube", ", Array, Proj", "Lod, Grad, LodEXT, GradEXT, GradARB, EXT"];
    let sparse = ["sparseTexture", ", Lod, Grad, Gather", ", Offset, Offsets", "ARB, ClampARB"];
    let sums = ["add, min, max", "Invocations", ", InclusiveScan, ExclusiveScan", "NonUniformAMD"];
    let families: [&[&str]; 9] =
        [&vectors, &matrices, &images, &attachments, &["subgroup", subgroups], &reductions, &legacy, &sparse, &sums];
    Vocabulary::new(KEYWORDS, &families, &[FUNCTIONS, crate::intrinsics::NAMES].join(" "), |name| {
        ["gl_", "GL_", "webgl_", "_webgl_", "SPVX_"].iter().any(|prefix| name.starts_with(prefix))
    })
});
