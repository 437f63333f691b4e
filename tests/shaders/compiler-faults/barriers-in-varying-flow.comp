// FXC rejects a barrier under any condition that it cannot tell is uniform: in a function, a switch or a loop.
// @targets hlsl50
// @with bytecode hlsl50:
// @optimize
// @workgroups 3 1 1
// @input 0.0 u32 1 4
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { uint mode, rounds, values[]; };
shared uint ring[16];
shared uint remaining;

uint exchange(uint value) {
    ring[gl_LocalInvocationIndex] = value;
    barrier();
    uint other = ring[(gl_LocalInvocationIndex + 1u) & 15u];
    barrier();
    return other;
}

void main() {
    uint value = values[gl_GlobalInvocationID.x];
    if (mode == gl_WorkGroupID.x) return;
    if (gl_LocalInvocationIndex == 0u) remaining = rounds + gl_WorkGroupID.x;
    barrier();
    while (true) {
        uint left = remaining;
        barrier();
        if (left == 0u) break;
        if (gl_LocalInvocationIndex == 0u) remaining = left - 1u;
        switch (left & 3u) {
        case 0u: value += exchange(value); break;
        case 1u: value ^= exchange(value * 3u); break;
        default: value++;
        }
        barrier();
        if (left == 2u) continue;
        value = value * 5u + exchange(left);
    }
    values[gl_GlobalInvocationID.x] = value;
}
