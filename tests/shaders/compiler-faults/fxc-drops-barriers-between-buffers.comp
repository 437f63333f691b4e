// FXC tells buffers and images apart, and drops both barriers around a store to another one.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Results { uint results[64]; };
layout(binding = 1) coherent buffer First { uint first[64]; };
layout(binding = 2, r32ui) coherent uniform uimage2D second;

void main() {
    uint index = gl_LocalInvocationIndex;
    first[index] = index + 100;
    groupMemoryBarrier();
    barrier();
    imageStore(second, ivec2(index & 7, index >> 3), uvec4(index));
    groupMemoryBarrier();
    barrier();
    results[index] = first[63 - index];
}
