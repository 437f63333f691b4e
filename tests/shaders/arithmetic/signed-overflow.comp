#version 450
// Signed arithmetic wraps, so a compiler that assumes it cannot would fold these comparisons wrongly.
// @optimize
// @input 0.0 i32  2147483647 1 65536 0   -2147483648 -1 -2147483648 0   1073741824 1073741824 46341 0
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { ivec4 v[16]; } src;
layout(binding = 1) buffer Outputs { ivec4 r[16][3]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    ivec4 v = src.v[i];
    dst.r[i][0] = ivec4(v.x + v.y, v.x - v.y, v.z * v.z, -v.x);
    dst.r[i][1] = ivec4(v.x + 1 > v.x, v.x - 1 < v.x, v.x * 2 / 2, abs(v.x) < 0);
    int trips = 0;
    for (int k = 2147483644 + (v.y & 1); k > 0; k++) trips++;
    dst.r[i][2] = ivec4(v.x << 1 >> 1, abs(v.x), - -v.z, trips);
}
