// FXC drops the second of two equal stores that each stand before a `break`, or before a `continue`.
// @targets hlsl60
// @with bytecode hlsl50:
// @optimize
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Values { uvec4 values[16]; };

void main() {
    uint i = gl_LocalInvocationIndex, x = values[i].x;
    for (uint trip = 0u; trip < (i & 3u) + 1u; trip++) {
        x = x * 77u + 5u;
        if ((x & 96u) == 0u) { values[i].y = i; break; }
        if (x * 3u < 0x60000000u) { values[i].y = i; break; }
        if ((x & 256u) == 0u) { values[i].z = i; continue; }
        if ((x & 512u) == 0u) { x++; } else { values[i].z = i; continue; }
        x ^= x >> 7u;
    }
    values[i].w = x;
}
