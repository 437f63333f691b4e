// FXC takes it for a race when every invocation stores what it has read from a read-only buffer to one address, even
// under a condition that such a buffer decides.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { uint copy, chosen, values[]; };
layout(binding = 1) readonly buffer Given { uint count, flag; };
shared uint common_count;

void main() {
    copy = count;
    if (flag != 0u) chosen = count + 1u;
    common_count = count;
    barrier();
    values[gl_LocalInvocationIndex] = common_count;
}
