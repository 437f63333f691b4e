#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Halves and 8- and 16-bit integers, where the target has only 32 bits.
// @targets vulkan glsl330 glsl410 essl300
// @tolerance 2e-3
layout(binding = 0) uniform Inputs { f16vec4 halves; i16vec2 shorts; u8vec4 bytes; };
layout(location = 0) out vec4 color;
layout(location = 1) out ivec4 wrapped;

void main() {
    int pixel = int(gl_FragCoord.x) + 8 * int(gl_FragCoord.y);
    color = vec4(halves * float16_t(pixel) + halves.wzyx);
    wrapped = ivec4(shorts * int16_t(pixel), bytes.xw + uint8_t(pixel * 4));
}
