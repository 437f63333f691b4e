#version 450
// Shared memory with a null initialiser is zero before any invocation reads it.
// @with bytecode hlsl50: --read-only-buffers uav
#extension GL_EXT_null_initializer : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { uvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { uvec4 r[16]; } dst;

shared uint bins[40] = {};

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    atomicAdd(bins[v.x % 40u], 1u);
    barrier();
    dst.r[i] = uvec4(bins[i], bins[i + 16u], bins[i + 24u], 0u);
}
