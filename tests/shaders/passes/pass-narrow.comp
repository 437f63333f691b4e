// A 16-bit integer is held in 32 bits.
// @targets essl310
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(binding = 0) buffer Data { int a; };
void main() {
    a = int(int16_t(a) + 1s);
}
