#version 450
// Literals are 32 bits wide and of their own signedness, also the least integer and where both arms of `?:`
// are literals.
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { ivec4 v[16]; } src;
layout(binding = 1) buffer Outputs { ivec4 r[16][2]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    ivec4 v = src.v[i];
    bool odd = (i & 1u) != 0u;
    dst.r[i][0] = ivec4(v.x ^ int(0x80000000u), max(v.y, int(0x80000000u)), v.z - -2147483647, uint(v.w) / 4294967295u);
    dst.r[i][1] = ivec4((1 << (i + 16u)) >> 31, (0xffffffffu << i) >> 4, ((odd ? 2147483647 : 1) + 1) / 2,
        float(odd ? 0x80000000u : 1u) > 2.0);
}
