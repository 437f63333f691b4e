#version 450
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Atomics on 64-bit integers.
// @targets vulkan glsl450 hlsl66
// @skip glsl450: llvmpipe has no 64-bit atomics
// @skip hlsl66: DXC's SPIR-V back end has no 64-bit atomics on buffers
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint64_t terms[4], total, bits; int64_t least; };

void main() {
    uint64_t term = terms[gl_LocalInvocationIndex];
    atomicAdd(total, term);
    atomicXor(bits, term);
    atomicMin(least, int64_t(term));
}
