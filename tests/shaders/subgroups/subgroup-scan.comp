#version 450
// An inclusive scan is built from HLSL's exclusive one, and the refusal names the model that has it.
// @targets vulkan hlsl50 hlsl60
// @refuse hlsl50: unsupported (wave operations need shader model 6.0)
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 16) in;

layout(binding = 0) buffer Data { uint counts[16]; };

void main() {
    counts[gl_LocalInvocationIndex] = subgroupInclusiveAdd(counts[gl_LocalInvocationIndex]);
}
