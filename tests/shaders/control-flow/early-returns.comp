#version 450
// A return leaves every loop and switch around it. Optimised, these become flags and one-trip wrappers.
// @optimize
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { uvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { uvec4 r[16]; } dst;

uint search(uvec4 v) {
    for (uint row = 0u; row < 4u; row++) {
        uint column = 0u;
        do {
            switch ((v[row] >> column) & 15u) {
            case 0u: return row * 100u + column;
            case 1u: if (column > 4u) return 1000u + column; break;
            case 2u: column += 2u; continue;
            }
            if (column == (v.w & 15u)) break;
        } while (++column < 8u);
    }
    return 9999u;
}

void classify(uint word, inout uint kind) {
    if (word < 2u) return;
    kind = 1u;
    if ((word & 1u) == 0u) { kind = 2u; return; }
    kind += 4u;
}

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    uint kind = 7u;
    classify(v.y, kind);
    dst.r[i] = uvec4(search(v), search(v.wzyx), kind, 0u);
    if (v.z > v.x) return;
    dst.r[i].w = 1u;
}
