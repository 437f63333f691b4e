#version 450
#extension GL_KHR_compute_shader_derivatives : require
// Derivatives between the invocations of a square.
// @targets vulkan hlsl66
// @skip validation: Debian 12's spirv-val predates the extension
layout(local_size_x = 4, local_size_y = 2, derivative_group_quadsKHR) in;
layout(binding = 0) buffer Data { vec2 values[8]; };

void main() {
    float value = values[gl_LocalInvocationIndex].x;
    values[gl_LocalInvocationIndex] = vec2(dFdxFine(value), dFdyFine(value));
}
