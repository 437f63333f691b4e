#version 450
// Integer division and remainder, signed and unsigned, in scalars and vectors.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @integers 1 200
layout(binding = 0) uniform Operands { ivec4 signed_values; uvec4 unsigned_values; };
layout(location = 0) out vec4 quotients;
layout(location = 1) out vec4 remainders;
layout(location = 2) out vec4 mixed;

void main() {
    int pixel = (int(gl_FragCoord.x) + 8 * int(gl_FragCoord.y)) & 63;
    quotients = vec4(signed_values * (pixel - 31) / (pixel + 1));
    remainders = vec4(unsigned_values * 37u % uint(pixel + 1));
    mixed = vec4(pixel % 7, signed_values.x % (pixel + 1), unsigned_values.y / uint(pixel + 1), pixel * 9 / 3);
}
