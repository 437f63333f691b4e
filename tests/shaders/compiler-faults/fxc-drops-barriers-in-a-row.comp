// FXC drops both barriers around a store to other memory, although they order a write with a later read or write.
// @targets hlsl50
// @with bytecode hlsl50:
// @input 0.0 u32 0 0
// @expect 0.0 u32 7 63
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint seen, total; };
shared uint flag, first[64], second[64];

void main() {
    uint index = gl_LocalInvocationIndex;
    if (index == 60) flag = 7;
    barrier();
    first[index] = index;
    barrier();
    if (index == 0) seen = flag;
    barrier();
    if (index == 60) flag = 9;
    barrier();
    second[index] = index;
    barrier();
    if (index == 3) flag = 0;
    barrier();
    if (index == 0) total = flag + first[index + 60] + second[index + 3];
}
