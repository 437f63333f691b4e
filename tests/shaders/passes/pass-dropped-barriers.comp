// For FXC, a copy of each barrier stands in a loop of one trip, where it is not dropped.
// @targets hlsl50
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint values[64]; };
shared uint flag, others[64];

void main() {
    uint index = gl_LocalInvocationIndex;
    if (index == 60) flag = 7;
    barrier();
    others[index] = index;
    barrier();
    values[index] = flag + others[63 - index];
}
