// Subgroups of four through workgroup memory, the last of which is not full.
// @targets glsl430 essl310 hlsl50
// @with bytecode hlsl50:
// @flags: --subgroup-size 4
// @skip reference: lavapipe's subgroups have another size
// @input 0.0 u32 5 2 7 4 9 6
// @expect 0.0 u32 5 2 7 4 9 6
// @expect 0.0 u32 18 18 18 18 15 15
// @expect 0.0 u32 0 5 7 14 0 9
// @expect 0.0 u32 2 5 4 7 6 9
// @expect 0.0 u32 5 5 5 5 1 1
// @expect 0.0 u32 4205 4215 4225 4235 4209 4219
// @expect 0.0 u32 3 2 2 2 7 6
// @expect 0.0 u32 5 5 7 7 9 9
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 6) in;
layout(binding = 0) buffer Data { uint rows[8][6]; };

void main() {
    uint own = gl_LocalInvocationIndex, x = rows[0][own];
    rows[1][own] = subgroupAdd(x);
    rows[2][own] = subgroupExclusiveAdd(x);
    rows[3][own] = uint(subgroupShuffleXor(vec2(x, 1), 1u).x);
    rows[4][own] = subgroupBallot(x % 2u == 1u).x;
    subgroupBarrier();
    rows[5][own] = 1000u * gl_SubgroupSize + 100u * gl_NumSubgroups + 10u * gl_SubgroupInvocationID + subgroupBroadcastFirst(x);
    rows[6][own] = uint(subgroupElect()) + 2u * uint(subgroupAny(x > 6u)) + 4u * uint(subgroupAll(x > 5u));
    rows[7][own] = subgroupClusteredMax(x, 2u);
}
