#version 450
// A subgroup operation sees the lanes that were active where it stood, not those at its one use.
// @optimize
// @targets vulkan glsl450 hlsl60
// @skip glsl450: llvmpipe has no GL_KHR_shader_subgroup
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { uvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { uvec4 r[16]; } dst;

uint everyone(uint value) { return subgroupAdd(value); }

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    uint sum = subgroupAdd(v.x), called = everyone(v.y), first = subgroupBroadcastFirst(i);
    uvec4 r = uvec4(0u);
    if ((i & 1u) != 0u) r.x = sum;
    r.y = (i & 2u) != 0u ? called : 0u;
    r.z = uint((i & 3u) == 3u && first != i);
    for (uint k = 0u;; k++) {
        uint remaining = subgroupAdd(1u);
        if (k == (i & 3u)) { r.w = remaining; break; }
    }
    dst.r[i] = r;
}
