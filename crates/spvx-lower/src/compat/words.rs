//! The names that SPIRV-Cross puts an underscore before. It treats GLSL's words that way in HLSL output too.

const GLSL: &str = "\
    EmitStreamVertex EmitVertex EndPrimitive EndStreamPrimitive abs acos acosh active all any asin asinh asm atan atanh
    atomicAdd atomicCompSwap atomicCounter atomicCounterDecrement atomicCounterIncrement atomicExchange atomicMax
    atomicMin atomicOr atomicXor atomic_uint attribute bitCount bitfieldExtract bitfieldInsert bitfieldReverse bool
    break buffer case cast ceil centroid class coherent common const continue cos cosh cross dFdx dFdxCoarse dFdxFine
    dFdy dFdyCoarse dFdyFine default degrees discard distance do dot double else enum equal exp exp2 extern external
    faceforward false filter findLSB findMSB fixed flat float float16BitsToInt16 float16BitsToUint16 floatBitsToInt
    floatBitsToUint floor fma for fract frexp fwidth fwidthCoarse fwidthFine goto greaterThan greaterThanEqual
    groupMemoryBarrier half highp if imageAtomicAdd imageAtomicAnd imageAtomicCompSwap imageAtomicExchange
    imageAtomicMax imageAtomicMin imageAtomicOr imageAtomicXor imageLoad imageSamples imageSize imageStore imulExtended
    in inline inout input int int16BitsToFloat16 intBitsToFloat interface interpolateAtCentroid interpolateAtOffset
    interpolateAtSample invariant inverse inversesqrt isinf isnan layout ldexp length lessThan lessThanEqual log log2
    long lowp matrixCompMult max mediump memoryBarrier memoryBarrierAtomicCounter memoryBarrierBuffer
    memoryBarrierImage memoryBarrierShared min mix mod modf namespace noinline noise noise1 noise2 noise3 noise4
    noperspective normalize not notEqual out outerProduct output packDouble2x32 packHalf2x16 packSnorm2x16 packSnorm4x8
    packUnorm2x16 packUnorm4x8 packed partition patch pow precise precision public radians readonly reflect refract
    resource restrict return round roundEven sample shared short sign sin sinh sizeof smooth smoothstep sqrt static
    step struct subroutine superp switch tan tanh template texelFetch texelFetchOffset texture textureGather
    textureGatherOffset textureGatherOffsets textureGrad textureGradOffset textureLod textureLodOffset textureOffset
    textureProj textureProjGrad textureProjGradOffset textureProjLod textureProjLodOffset textureProjOffset
    textureQueryLevels textureQueryLod textureSamples textureSize this transpose true trunc typedef uaddCarry uint
    uint16BitsToFloat16 uintBitsToFloat umulExtended uniform union unpackDouble2x32 unpackHalf2x16 unpackSnorm2x16
    unpackSnorm4x8 unpackUnorm2x16 unpackUnorm4x8 unsigned using usubBorrow varying void volatile while writeonly";

/// GLSL's type names. Each is also reserved after a letter for its scalar type, as in `ivec2`.
const GLSL_TYPES: &str = "\
    image1D image1DArray image2D image2DArray image2DMS image2DMSArray image2DRect image3D imageBuffer imageCube
    imageCubeArray mat2 mat2x2 mat2x3 mat2x4 mat3 mat3x2 mat3x3 mat3x4 mat4 mat4x2 mat4x3 mat4x4 sampler1D
    sampler1DArray sampler1DArrayShadow sampler1DShadow sampler2D sampler2DArray sampler2DArrayShadow sampler2DMS
    sampler2DMSArray sampler2DRect sampler2DRectShadow sampler2DShadow sampler3D sampler3DRect samplerBuffer
    samplerCube samplerCubeArray samplerCubeArrayShadow samplerCubeShadow vec2 vec3 vec4";

const HLSL: &str = "\
    AppendStructuredBuffer BlendState Buffer ByteAddressBuffer CompileShader ComputeShader ConsumeStructuredBuffer
    DepthStencilState DepthStencilView DomainShader GeometryShader HullShader InputPatch LineStream NULL OutputPatch
    PixelShader PointStream RWBuffer RWByteAddressBuffer RWStructuredBuffer RWTexture1D RWTexture1DArray RWTexture2D
    RWTexture2DArray RWTexture3D RasterizerState RenderTargetView SamplerComparisonState SamplerState StructuredBuffer
    Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D TextureCube
    TextureCubeArray TriangleStream VertexShader asm_fragment cbuffer column_major compile compile_fragment dword
    export fxgroup groupshared indices line lineadj linear matrix min10float min16float min16int min16uint
    nointerpolation packoffset pass payload pixelfragment point register row_major sampler signed snorm stateblock
    stateblock_state string tbuffer technique technique10 technique11 triangle triangleadj unorm vector vertexfragment
    vertices";

pub(super) fn is_keyword(name: &str, is_hlsl: bool) -> bool {
    let has = |list: &str, name: &str| list.split_whitespace().any(|word| word == name);
    has(GLSL, name)
        || has(GLSL_TYPES, name)
        || name.strip_prefix(['b', 'i', 'u', 'd', 'h', 'f']).is_some_and(|rest| has(GLSL_TYPES, rest))
        || (is_hlsl && has(HLSL, name))
}
