#version 450
// Reductions and scans. HLSL's scans are exclusive, its equality vote is per component, and its bitwise reductions
// are unsigned.
// @targets vulkan glsl450 hlsl60
// @skip glsl450: llvmpipe has no GL_KHR_shader_subgroup
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { ivec4 v[16]; } src;
layout(binding = 1) buffer Outputs { ivec4 r[16][5]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    ivec4 v = src.v[i];
    uint u = uint(v.w);
    float f = float(v.x & 7);
    dst.r[i][0] = ivec4(subgroupAdd(v.x), subgroupMul(v.y | 1), subgroupMin(v.z), subgroupMax(v.z));
    dst.r[i][1] = ivec4(subgroupAnd(v.x | -256), subgroupOr(v.y & -65521), subgroupXor(v.z), subgroupMin(u));
    dst.r[i][2] = ivec4(subgroupInclusiveAdd(v.xy), subgroupExclusiveAdd(v.z), subgroupInclusiveMul(u | 1u));
    dst.r[i][3] = ivec4(subgroupInclusiveAdd(f), subgroupExclusiveMul(f + 1.0), subgroupMax(f), subgroupXor(v.x < 0));
    dst.r[i][4] = ivec4(subgroupAllEqual(ivec2(1, v.x)), subgroupAllEqual(uvec2(i >> 4)), subgroupAll(i != 5u),
        subgroupAny(i == 5u));
}
