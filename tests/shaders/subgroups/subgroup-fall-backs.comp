#version 450
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
// Ballots, masks, broadcasts and votes from the extensions that came before GL_KHR_shader_subgroup.
// @targets vulkan
// @with arb glsl450: --extensions GL_ARB_shader_ballot,GL_ARB_gpu_shader_int64,GL_ARB_shader_group_vote
// @with nv glsl450: --extensions GL_NV_shader_thread_group,GL_NV_shader_thread_shuffle,GL_ARB_shader_group_vote
// @uncompiled glsl450+nv: glslang lacks these extensions
// @skip glsl450+nv: llvmpipe lacks these extensions
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uvec4 values[4]; uvec4 results[4][4]; };

void main() {
    uint lane = gl_SubgroupInvocationID;
    uvec4 value = values[lane];
    bool odd = (value.x & 1u) != 0u || lane == 2u;
    uvec4 votes = subgroupBallot(odd);
    results[lane][0] = uvec4(subgroupBallotBitCount(votes), subgroupBallotInclusiveBitCount(votes),
        subgroupBallotExclusiveBitCount(votes), subgroupBallotBitExtract(votes, value.y & 3u));
    results[lane][1] = uvec4(subgroupBallotFindLSB(votes), subgroupBallotFindMSB(votes), subgroupInverseBallot(votes),
        subgroupElect());
    results[lane][2] = uvec4(gl_SubgroupLtMask.x, gl_SubgroupGeMask.x & 15u, subgroupBroadcast(value.z, 1u),
        subgroupBroadcastFirst(value.w));
    results[lane][3] = uvec4(subgroupAny(odd), subgroupAll(odd), subgroupAllEqual(odd), subgroupAllEqual(value.x));
}
