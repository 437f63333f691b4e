// For FXC, workgroup memory that only an atomic writes starts as zero.
// @targets hlsl50
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint a[4]; };
shared uint s;
void main() {
    atomicAnd(s, 0u);
    barrier();
    a[gl_LocalInvocationIndex] = s;
}
