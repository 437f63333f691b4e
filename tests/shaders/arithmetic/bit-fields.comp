#version 450
// Fields of every width from 0 to 32, signed and unsigned, and the bit searches, which give -1 when they find nothing.
// @input 0.0 u32  0x87654321 0xfedcba98 0 32   0x87654321 0xfedcba98 7 0   0x80000000 1 31 1   0 0xffffffff 32 0
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { uvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { uvec4 r[16][4]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    int count = int(v.w % 33u), offset = int(v.z % uint(33 - count));
    ivec2 s = ivec2(v.xy);
    dst.r[i][0] = uvec4(bitfieldExtract(v.xy, offset, count), bitfieldExtract(s, offset, count));
    dst.r[i][1] = uvec4(bitfieldInsert(v.xy, v.yx, offset, count), bitfieldInsert(s.x, s.y, offset, count),
        bitfieldReverse(s.x));
    dst.r[i][2] = uvec4(findMSB(v.xy), findMSB(s));
    dst.r[i][3] = uvec4(findLSB(v.x), findLSB(s.y), bitCount(v.x), bitCount(s.y));
}
