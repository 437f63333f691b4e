#version 450
// Casts that reinterpret beside those that convert, and every packing function; the first lane takes the low bits.
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { vec4 v[16]; } src;
layout(binding = 1) buffer Outputs { uvec4 r[16][5]; } dst;
layout(binding = 2) buffer Unpacked { uint words[16]; vec4 floats[16][4]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    vec4 v = src.v[i];
    vec4 unit = v * 0.3;
    dst.r[i][0] = floatBitsToUint(v) ^ uvec4(floatBitsToInt(v.wzyx));
    dst.r[i][1] = uvec4(ivec2(v.xy), uvec2(abs(v.zw)));
    dst.r[i][2] = uvec4(packUnorm4x8(unit), packSnorm4x8(unit), packUnorm2x16(unit.xy), packSnorm2x16(unit.zw));
    dst.r[i][3] = uvec4(packHalf2x16(v.xy), bvec3(floor(v.xyz)));
    dst.r[i][4] = floatBitsToUint(intBitsToFloat(floatBitsToInt(v) + 0x00800000) + vec4(lessThan(v, v.yzwx)));
    floats[i][0] = unpackUnorm4x8(words[i]);
    floats[i][1] = unpackSnorm4x8(words[i]);
    floats[i][2] = vec4(unpackUnorm2x16(words[i]), unpackSnorm2x16(words[i]));
    floats[i][3] = vec4(unpackHalf2x16(words[i] & 0xbfffbfffu | 0x04000400u), words[i], int(words[i]));
}
