#version 450
// Every pair of parentheses here changes the value, and adjacent signs must not fuse into `--` or `++`.
// @optimize
// @with compact vulkan glsl450: --compact
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { ivec4 v[16]; } src;
layout(binding = 1) buffer Outputs { ivec4 r[16][4]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    ivec4 v = src.v[i];
    int a = v.x, b = v.y, c = (v.z & 15) + 1, d = v.w & 7;
    dst.r[i][0] = ivec4(a - (b - c), a / (c * 3), (a & 255) * (c / 3), -(a + b));
    dst.r[i][1] = ivec4((a & b) + c, (a | b) & c, (a ^ b) << d, (a << d) + c);
    dst.r[i][2] = ivec4(a - -b, -(-a), a - (-5), ~(a & b) >> (d >> 1));
    bool p = a < b, q = c < d;
    dst.r[i][3] = ivec4((p || q) && a > 0, !(p && q), (p ? a : b) + c, (p != q ? q : p) ? c : d);
}
