#version 450
// `continue` runs the step and the test of every kind of loop. Some of these look counted but are not: the body
// changes the counter or the bound, or the counter is read afterwards.
// @optimize
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { uvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { uvec4 r[16][2]; } dst;

uint calls = 0u;
bool below(uint k, uint limit) { calls++; return k < limit; }
uint advance(uint k) { calls += 100u; return k + 1u; }

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    uvec4 a = uvec4(0u), b = uvec4(0u);
    for (uint k = 0u; below(k, i); k = advance(k)) {
        if (((v.x >> k) & 1u) == 0u) continue;
        a.x += k;
    }
    uint n = 0u;
    do {
        if (((v.y >> n) & 1u) == 0u) continue;
        a.y += n;
    } while (++n < i && a.y < 20u);
    uint limit = 12u, last;
    for (last = 0u; last < limit; last++) {
        if (((v.z >> last) & 1u) != 0u) last++;
        else limit--;
    }
    for (int low = 0, high = 9; low < high; low++, high -= (v.w & 1u) != 0u ? 1 : 2)
        for (int k = high; k >= low; k--) {
            if (k == int(i)) break;
            b.x = b.x * 3u + uint(k);
        }
    dst.r[i][0] = uvec4(a.xy, n, calls);
    dst.r[i][1] = uvec4(b.x, last, limit, 0u);
}
