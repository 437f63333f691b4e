#version 450
// Arrays that start as a constant but are no tables: stored to later, on one path only, by a callee, or read
// between two different constants.
// @optimize
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { uvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { uvec4 r[16][2]; } dst;

uint counts[3] = uint[](10u, 20u, 30u);

void poke(inout uint table[3], uint at) { table[at] = 99u; }
void count(uint at) { counts[at]++; }

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    uint at = v.x % 3u, other = v.y % 3u;
    uint patched[3] = uint[](1u, 2u, 3u), branched[3] = uint[](4u, 5u, 6u), escaped[3] = uint[](7u, 8u, 9u);
    patched[other] = v.z;
    if (v.w > v.z) branched = uint[](40u, 50u, 60u);
    poke(escaped, other);
    count(other);
    dst.r[i][0] = uvec4(patched[at], branched[at], escaped[at], counts[at]);

    uint refilled[3] = uint[](1u, 2u, 3u), sum = 0u;
    for (uint k = 0u; k < 2u; k++) {
        sum = sum * 100u + refilled[at];
        refilled = uint[](11u, 12u, 13u);
    }
    vec2 table[2][3] = vec2[][](vec2[](vec2(1.0), vec2(2.0), vec2(3.0)), vec2[](vec2(4.0), vec2(5.0), vec2(6.0, 7.0)));
    dst.r[i][1] = uvec4(sum, table[i & 1u][at], 0u);
}
