#version 450
// Ballots, masks, shuffles and quads, most of which HLSL builds from ballots and lane reads.
// @targets vulkan glsl450 hlsl60
// @skip glsl450: llvmpipe has no GL_KHR_shader_subgroup
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_quad : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { uvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { uvec4 r[16][6]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    uint lane = gl_SubgroupInvocationID, last = gl_SubgroupSize - 1u, lanes = (2u << last) - 1u;
    uvec4 votes = subgroupBallot((v.x & 1u) != 0u || lane == 2u);
    dst.r[i][0] = uvec4(subgroupBallotBitCount(votes), subgroupBallotInclusiveBitCount(votes),
        subgroupBallotExclusiveBitCount(votes), subgroupBallotBitExtract(votes, v.y & last));
    dst.r[i][1] = uvec4(subgroupBallotFindLSB(votes), subgroupBallotFindMSB(votes), subgroupInverseBallot(votes),
        subgroupElect());
    dst.r[i][2] = uvec4(gl_SubgroupLtMask.x, gl_SubgroupLeMask.x, gl_SubgroupGtMask.x, gl_SubgroupGeMask.x) & lanes;
    dst.r[i][3] = uvec4(subgroupBroadcast(v.x, 1u), subgroupShuffle(v.y, v.z & last), subgroupShuffleXor(v.z, 1u),
        gl_SubgroupEqMask.x);
    uint up = subgroupShuffleUp(v.x, 1u), down = subgroupShuffleDown(v.x, 2u);
    dst.r[i][4] = uvec4(lane >= 1u ? up : 0u, lane + 2u <= last ? down : 0u, 0u, 0u);
    dst.r[i][5] = uvec4(subgroupQuadBroadcast(v.x, 2u), subgroupQuadSwapHorizontal(v.y), subgroupQuadSwapVertical(v.z),
        subgroupQuadSwapDiagonal(v.w));
}
