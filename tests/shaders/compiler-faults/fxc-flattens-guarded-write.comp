// The first trip of each loop skips the write, so FXC flattens the outer `if`, and fails when it meets the write later.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer Inputs { uint inputs[16]; };
layout(binding = 1) buffer Nested { uint nested[16]; };
layout(binding = 2) buffer Called { uint called[16]; };
layout(binding = 3) buffer Counted { uint counted[16]; };

void store_second(bool is_odd, uint trip, uint value) {
    if (is_odd) {
        value *= 3u;
        if (trip == 1u) called[gl_LocalInvocationIndex] = value;
    }
}

void main() {
    uint own = gl_LocalInvocationIndex, value = inputs[own], trips = 2u + (value >> 1 & 3u);
    bool is_odd = (value & 1u) != 0u;
    for (uint i = 0u; i < trips; i++) {
        if (is_odd) {
            value += 7u;
            if (i == 1u) nested[own] = value;
        }
    }
    for (uint i = 0u; i < trips; i++) store_second(is_odd, i, value);
    for (uint i = 0u; i < trips; i++) {
        if (is_odd) {
            if (i == 0u) continue;
            atomicAdd(counted[own], i);
        }
        value++;
    }
}
