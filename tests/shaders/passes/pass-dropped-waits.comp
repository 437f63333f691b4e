// For FXC, a barrier that waits also orders the memory of the fence before it.
// @targets hlsl50
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) coherent buffer Data { uint values[64], copies[64]; };

void main() {
    uint index = gl_LocalInvocationIndex;
    values[index] = index;
    memoryBarrierBuffer();
    barrier();
    copies[index] = values[63 - index];
}
