// FXC takes it for a race when every invocation stores a value of its own to one address.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { uint winner, values[]; };
shared uint found;

void main() {
    uint own = values[gl_LocalInvocationIndex];
    found = own | ~own;
    winner = own >> 31 >> 1;
    barrier();
    values[gl_LocalInvocationIndex] = found;
}
