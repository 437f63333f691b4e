// An emulated subgroup of several invocations cannot work under a branch that only some take.
// @targets glsl430
// @flags: --subgroup-size 4
// @refuse glsl430: unsupported
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint values[]; };

void main() {
    if (gl_LocalInvocationIndex > 2u) values[gl_LocalInvocationIndex] = subgroupAdd(1u);
}
