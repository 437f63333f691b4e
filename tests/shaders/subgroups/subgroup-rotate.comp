#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_rotate : require
// Rotation within the subgroup and within a cluster.
// @targets vulkan
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec2 words[32]; };

void main() {
    uvec2 word = words[gl_LocalInvocationIndex];
    words[gl_LocalInvocationIndex] = uvec2(subgroupRotate(word.x, 3u), subgroupClusteredRotate(word.y, 1u, 4u));
}
