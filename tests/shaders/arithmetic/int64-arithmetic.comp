#version 450
// 64-bit integers in arithmetic, literals, conversions and buffers, with the low word first.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { i64vec2 v[16]; } src;
layout(binding = 1) buffer Outputs { i64vec4 r[16][4]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    i64vec2 v = src.v[i];
    u64vec2 u = u64vec2(v);
    uint count = uint(u.y) & 63u;
    dst.r[i][0] = i64vec4(v.x + v.y, v.x * v.y, v.x / 1000000007l, u.x % 0x100000001ul);
    dst.r[i][1] = i64vec4(v.x >> count, u.x >> count, v.x << count, -v.x);
    dst.r[i][2] = i64vec4(min(v.x, v.y), max(u.x, u.y), abs(v.x),
        v.x < v.y ? 0x8000000000000000l : 0x7fffffffffffffffl);
    dst.r[i][3] = i64vec4(int(v.x), uint(v.x), packUint2x32(unpackUint2x32(u.x).yx),
        int64_t(float(v.x >> 44) * 1048576.0));
}
