// Helper lanes and discarded ones skip the loop that waits for an atomic.
// @targets hlsl50 hlsl60
// @tolerance 1e-4
// @show-all
#version 450
#extension GL_EXT_shader_atomic_float : require
layout(binding = 1) buffer Sum { float sum; };
layout(location = 0) in float weight;
void main() {
    if (weight < 0.5) discard;
    atomicAdd(sum, weight);
}
