#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
// Bit casts between halves and 16-bit integers, also where the target has only one of the two types.
// @with halves vulkan: --extensions GL_EXT_shader_explicit_arithmetic_types_float16
// @with shorts vulkan: --extensions GL_EXT_shader_explicit_arithmetic_types_int16
// @input 0.0 u32 0x3c00 0xc100 0x3fc00000 0xc0400000
// @expect 0.0 u32 0x3f800000 0xc0200000 0x3e00 0xffffc200
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uvec2 bits; vec2 numbers; };

void main() {
    bits = floatBitsToUint(vec2(uint16BitsToFloat16(u16vec2(bits))));
    numbers = intBitsToFloat(ivec2(float16BitsToInt16(f16vec2(numbers))));
}
