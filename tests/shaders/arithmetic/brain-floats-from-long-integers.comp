#version 450
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// A brain float has no arithmetic, so its sign is worked out in 32 bits when a 64-bit integer is two words.
// @targets vulkan
// @with words vulkan: --extensions GL_EXT_bfloat16
// @spirv 1.6
// @skip all: lavapipe lacks these types
// @skip validation: Debian 12's spirv-val predates the extension
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { int64_t whole; };

void main() { whole = int64_t(bfloat16_t(whole)); }
