#version 450
// Bit operations on negative numbers act on the two's complement, and a right shift rounds down.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @integers -200 200
layout(binding = 0) uniform Operands { ivec4 values; };
layout(location = 0) out vec4 variable;
layout(location = 1) out vec4 constant;

void main() {
    int pixel = int(gl_FragCoord.x) + 8 * int(gl_FragCoord.y) - 32;
    variable = vec4(values.x & pixel, values.y | pixel, values.z ^ pixel, values.w >> (pixel & 3));
    constant = vec4(pixel & 7, pixel >> 2, pixel & -4, pixel << 3);
}
