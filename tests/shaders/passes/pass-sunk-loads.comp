// For Mesa, a fence stands before the barrier that follows a load, and not before the one that follows only a store.
// @targets glsl430
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Results { uint results[64]; };
shared uint values[64];

void main() {
    uint index = gl_LocalInvocationIndex;
    values[index] = index;
    barrier();
    uint opposite = values[63 - index];
    barrier();
    results[index] = opposite;
}
