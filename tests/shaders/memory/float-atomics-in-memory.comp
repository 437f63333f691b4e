#version 450
#extension GL_EXT_shader_atomic_float : require
// Direct3D has no float atomics, so buffers and workgroup memory exchange the bits. The terms add up exactly.
// @targets vulkan hlsl50 hlsl60
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { float terms[8]; float total; float shared_total; };
shared float partial[2];

void main() {
    uint i = gl_LocalInvocationIndex;
    if (i < 2u) partial[i] = 0.5;
    barrier();
    atomicAdd(total, terms[i]);
    atomicAdd(partial[i & 1u], terms[i]);
    barrier();
    if (i == 0u) shared_total = partial[0] - partial[1];
}
