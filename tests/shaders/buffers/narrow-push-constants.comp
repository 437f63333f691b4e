#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
// 8- and 16-bit members of push constants and of a uniform block, with no arithmetic on those types.
// @targets vulkan glsl450 essl310
layout(local_size_x = 1) in;
layout(push_constant) uniform Push { u8vec4 bytes; int8_t tiny; int16_t small; f16vec2 halves; } push;
layout(binding = 0) uniform Block { u16vec2 shorts; i8vec2 pair; float16_t scale; } block;
layout(binding = 1) buffer Result { ivec4 numbers[2]; vec2 floats; u8vec4 copied; };

void main() {
    numbers[0] = ivec4(uvec4(push.bytes)) + int(push.tiny) + int(push.small);
    numbers[1] = ivec4(uvec2(block.shorts), ivec2(block.pair));
    floats = vec2(push.halves) * float(block.scale);
    copied = push.bytes;
}
