// DXC would make the division unsigned. With a shift of 30 the result is -6.
// @targets hlsl60
// @input 0.0 i32 30
// @expect 0.0 i32 -6
#version 450
layout(local_size_x = 16) in;

layout(set = 0, binding = 0, std430) buffer Values { int v[16]; } values;

void main() {
    int shift = values.v[gl_LocalInvocationIndex] & 31;
    values.v[gl_LocalInvocationIndex] = 12 / (int(0x80000000u) >> shift);
}
