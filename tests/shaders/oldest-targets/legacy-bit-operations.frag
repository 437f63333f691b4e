#version 450
// And, or, exclusive or, not and shifts, with constant and with variable operands.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @integers 0 255
// @optimize
layout(binding = 0) uniform Operands { ivec4 values; uvec4 masks; };
layout(location = 0) out vec4 variable;
layout(location = 1) out vec4 constant;
layout(location = 2) out vec4 shifted;
layout(location = 3) out vec4 vectors;

void main() {
    int pixel = int(gl_FragCoord.x) + 8 * int(gl_FragCoord.y);
    variable = vec4(values.x & pixel, values.y | pixel, values.z ^ pixel, ~pixel);
    constant = vec4(pixel & 7, pixel & 0x2c, pixel | 16, (pixel >> 2) & 1);
    shifted = vec4(values.w << (pixel & 7), values.w >> (pixel & 7), masks.x >> 3, pixel << 4);
    vectors = vec4((masks ^ uint(pixel)) & (masks.wzyx << 1));
}
