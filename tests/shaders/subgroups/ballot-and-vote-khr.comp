#version 450
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require
#extension GL_ARB_gpu_shader_int64 : require
// The subgroup instructions that came before Vulkan 1.1.
// @targets vulkan glsl450
// @skip glsl450: llvmpipe has no GL_KHR_shader_subgroup
// @spirv 1.0
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uvec4 words[4]; uvec4 votes[4]; };

void main() {
    uint lane = gl_SubGroupInvocationARB, word = words[lane].x;
    bool odd = (word & 1u) != 0u;
    words[lane] = uvec4(ballotARB(odd), readInvocationARB(word, 2u), readFirstInvocationARB(word), gl_SubGroupLtMaskARB);
    votes[lane] = uvec4(anyInvocationARB(odd), allInvocationsARB(odd), allInvocationsEqualARB(odd), gl_SubGroupEqMaskARB);
}
