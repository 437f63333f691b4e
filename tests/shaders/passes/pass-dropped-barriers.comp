// For FXC, the barriers between the accesses to `flag` stand in loops of one trip. Those for `later` need none.
// @targets hlsl50
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint values[64]; };
shared uint flag, others[64], later[64];

void main() {
    uint index = gl_LocalInvocationIndex;
    if (index == 60) flag = 7;
    barrier();
    others[index] = index;
    barrier();
    later[index] = flag + others[63 - index];
    barrier();
    values[index] = later[index ^ 33];
}
