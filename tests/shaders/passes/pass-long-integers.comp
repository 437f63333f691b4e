// A 64-bit sum becomes one of two words.
// @targets essl310
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint64_t a; };
void main() { a += 5000000000ul; }
