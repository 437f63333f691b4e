#version 450
// Each trip serves the lanes that agree with the first active one. The work must stay inside the loop, where only
// those lanes are active; after it, the sum and the count would take in all of them.
// @targets vulkan glsl450 hlsl60
// @skip glsl450: llvmpipe has no GL_KHR_shader_subgroup
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { uvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { uvec4 r[16]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    uint material = v.x % 3u;
    for (uint trip = 0u;; trip++) {
        uint served = subgroupBroadcastFirst(material);
        if (served == material) {
            dst.r[i] = uvec4(served, trip, subgroupAdd(v.y), subgroupBallotBitCount(subgroupBallot(true)));
            break;
        }
    }
}
