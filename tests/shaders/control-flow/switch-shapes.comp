#version 450
// Switches with only a default, with one body, with negative and extreme labels, with the default first, and nested.
// @optimize
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { ivec4 v[16]; } src;
layout(binding = 1) buffer Outputs { ivec4 r[16]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    ivec4 v = src.v[i];
    ivec4 r = ivec4(0);
    switch (v.x) { default: r.x = 1; if (v.y < 0) break; r.x = 2; }
    switch (v.y & 3) { case 0: case 2: default: r.y = v.z; }
    switch (v.z) {
    default: r.z += 1;
    case -1: r.z += 10; break;
    case -2147483647 - 1: r.z += 100;
    case 2147483647: r.z += 1000;
    case 0: break;
    }
    switch (i & 3u) {
    case 0u:
        switch (i >> 2) {
        case 1u: r.w = 5;
        case 2u: r.w += 6; break;
        }
        r.w *= 2;
    case 3u:
        for (int k = 0; k < 4; k++) {
            if (k == (v.w & 3)) break;
            r.w += k;
        }
        r.w += 50;
    }
    dst.r[i] = r;
}
