#version 450
// 8-bit integers wrap, shift, compare and widen at their own width, and several invocations store into one word.
// @with bytecode hlsl50: --read-only-buffers uav
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { ivec4 v[16]; } src;
layout(binding = 1) buffer Outputs { ivec4 r[16][3]; } dst;
layout(binding = 2) buffer Bytes { int8_t scalars[16]; u8vec3 triples[16]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    ivec4 v = src.v[i];
    i8vec4 s = i8vec4(v);
    u8vec4 u = u8vec4(v);
    dst.r[i][0] = ivec4(s.x + s.y, (s.x * s.y) >> int8_t(3), (u.x - u.y) / uint8_t(3), u.z << uint8_t(5));
    dst.r[i][1] = ivec4(s.x + s.y < s.z, u.x + u.y < u.z, float(s.w), ~u.w);
    dst.r[i][2] = ivec4(triples[i].zx, scalars[i], pack32(s.wzyx));
    scalars[i] = -s.x;
    triples[i].y = u.y;
}
