// A subgroup of one invocation has only its own value to add.
// @targets glsl430
// @flags: --subgroup-size 1
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint a; };
void main() { a = subgroupAdd(a) + gl_SubgroupInvocationID + 1u; }
