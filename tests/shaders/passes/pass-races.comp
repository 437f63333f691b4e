// For FXC, a store of every invocation to one address is hidden.
// @targets hlsl50
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint a[4]; };
shared uint s;
void main() {
    s = gl_LocalInvocationIndex >> 2;
    barrier();
    a[gl_LocalInvocationIndex] = s;
}
