#version 450
#extension GL_INTEL_shader_integer_functions2 : require
// Counts of zeros, saturation, averages and differences.
// @targets vulkan glsl450
// @skip reference: lavapipe lacks the extension
// @input 0.0 u32 0x00012345 0x00030010 0xfffffff0 0x21
// @expect 0.0 u32 15 4 0x1dccb 0xffffffff  0 0x211aa 0x80000009 0x123450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uvec4 first, second; };

void main() {
    uvec4 u = first;
    first = uvec4(countLeadingZeros(u.x), countTrailingZeros(u.y), absoluteDifference(u.x, u.y), addSaturate(u.z, u.w));
    second = uvec4(subtractSaturate(u.x, u.y), average(u.x, u.y), averageRounded(u.z, u.w), multiply32x16(u.x, u.y));
}
