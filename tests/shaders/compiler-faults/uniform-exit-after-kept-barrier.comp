// After a barrier that stands in a loop, FXC still has to see that all invocations read the same element.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Results { uint results[64]; };
shared uint first[64], second[64];

void main() {
    uint index = gl_LocalInvocationIndex;
    first[index] = index;
    second[index] = results[index];
    barrier();
    if (second[0] == 12345u) return;
    uint other = second[index ^ 33];
    barrier();
    results[index] = first[index ^ 37] + other;
}
