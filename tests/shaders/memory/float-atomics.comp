#version 450
#extension GL_EXT_shader_atomic_float : require
// Atomic addition and exchange of floats, in a buffer, in shared memory and in an image.
// @targets vulkan hlsl50 hlsl66
// @refuse hlsl50: unsupported (float atomics on images need shader model 6.6)
// @skip hlsl66: DXC's SPIR-V back end cannot exchange floats
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { float terms[4], total, copied; };
layout(binding = 1, r32f) uniform image2D image;
shared float partial;

void main() {
    float term = terms[gl_LocalInvocationIndex];
    if (gl_LocalInvocationIndex == 0u) partial = 0.0;
    barrier();
    atomicAdd(total, term);
    atomicAdd(partial, term * 2.0);
    imageAtomicAdd(image, ivec2(3, 1), term);
    barrier();
    if (gl_LocalInvocationIndex == 0u) atomicExchange(copied, partial);
}
