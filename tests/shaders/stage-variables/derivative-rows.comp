#version 450
#extension GL_NV_compute_shader_derivatives : require
// Derivatives between four invocations in a row.
// @targets vulkan glsl450
// @skip glsl450: llvmpipe has no derivatives in compute shaders
layout(local_size_x = 8, derivative_group_linearNV) in;
layout(binding = 0) buffer Data { vec2 values[8]; };

void main() {
    float value = values[gl_LocalInvocationIndex].x;
    values[gl_LocalInvocationIndex] = vec2(dFdxFine(value), dFdyFine(value));
}
