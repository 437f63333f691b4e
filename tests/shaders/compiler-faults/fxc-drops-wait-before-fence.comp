// FXC drops a barrier between a load and a store if a fence comes next, although the fence does not wait.
// @targets hlsl50
// @with bytecode hlsl50:
// @expect 0.0 u32 263 261 259
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Results { uint results[64]; };
shared uint values[64];

void main() {
    uint index = gl_LocalInvocationIndex;
    values[index] = index + 100;
    barrier();
    uint opposite = values[63 - index];
    barrier();
    memoryBarrierShared();
    values[index] = opposite;
    barrier();
    results[index] = values[63 - index] + opposite - 2 * index;
}
