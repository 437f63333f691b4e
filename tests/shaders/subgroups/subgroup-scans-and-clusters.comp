#version 450
// Scans and clustered reductions that HLSL has no intrinsic for, also with some lanes inactive.
// @targets vulkan glsl450 hlsl60
// @skip glsl450: llvmpipe has no GL_KHR_shader_subgroup
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { ivec4 v[16]; } src;
layout(binding = 1) buffer Outputs { ivec4 r[16][2]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    ivec4 v = src.v[i];
    dst.r[i][0] = ivec4(subgroupInclusiveMin(v.x), subgroupExclusiveMax(v.y), subgroupInclusiveOr(v.z),
        subgroupExclusiveXor(v.w));
    if (i % 3u != 0u)
        dst.r[i][1] = ivec4(subgroupClusteredAdd(v.xy, 2u), subgroupClusteredMax(v.z, 4u), subgroupInclusiveAnd(v.w));
}
