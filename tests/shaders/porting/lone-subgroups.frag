// A subgroup of one invocation works in any stage and under any branch. These results hold for every size.
// @targets vulkan glsl330 essl300 hlsl50
// @flags: --subgroup-size 1
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(location = 0) out uvec4 numbers;

void main() {
    uint own = uint(gl_FragCoord.x);
    numbers = uvec4(0);
    if (own > 2u) {
        numbers.x = subgroupInclusiveAdd(own) - subgroupExclusiveAdd(own);
        numbers.y = subgroupShuffle(own, gl_SubgroupInvocationID);
        numbers.z = uint(subgroupInverseBallot(subgroupBallot(own > 4u))) + subgroupBallotBitCount(gl_SubgroupEqMask);
        numbers.w = uint(subgroupAll(own > 1u)) + uint(subgroupAllEqual(7u));
    }
}
