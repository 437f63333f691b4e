// FXC drops a barrier for workgroup memory between two atomics on a buffer, although the invocations have to wait there.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Results { uint results[64]; };
layout(binding = 1) buffer Counter { uint counter; };
shared uint values[64];

void main() {
    uint index = gl_LocalInvocationIndex;
    values[index] = index;
    barrier();
    atomicAdd(counter, values[63 - index]);
    barrier();
    results[index] = atomicOr(counter, 0u);
}
