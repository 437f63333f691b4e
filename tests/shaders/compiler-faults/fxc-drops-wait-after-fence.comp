// FXC drops a barrier for workgroup memory that has only a buffer around it, although the invocations have to wait there.
// @targets hlsl50
// @with bytecode hlsl50:
// @expect 0.0 u32 163 162 161
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Results { uint results[64]; };
layout(binding = 1) coherent buffer Exchange { uint exchange[64]; };

void main() {
    uint index = gl_LocalInvocationIndex;
    exchange[index] = index + 100;
    memoryBarrierBuffer();
    barrier();
    results[index] = exchange[63 - index];
}
