#version 450
// Shared memory, barriers and an atomic.
// @targets essl310 hlsl50
// @workgroups 3 1 1
layout(local_size_x = 32) in;

layout(binding = 0) readonly buffer Samples { uint samples[]; };
layout(binding = 1) buffer Result { uint total; };

shared uint partial[32];

void main() {
    uint lane = gl_LocalInvocationID.x;
    partial[lane] = samples[gl_GlobalInvocationID.x];
    barrier();
    for (uint stride = 16u; stride > 0u; stride >>= 1) {
        if (lane < stride)
            partial[lane] += partial[lane + stride];
        barrier();
    }
    if (lane == 0u)
        atomicAdd(total, partial[0]);
}
