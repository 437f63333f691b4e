// For FXC, every invocation is led through a barrier that it cannot tell is in uniform flow.
// @targets hlsl50
// @input 0.0 u32 3
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint a, b[4]; };
shared uint s[4];
void main() {
    if (a > 0u) {
        s[gl_LocalInvocationIndex] = a;
        barrier();
        b[gl_LocalInvocationIndex] = s[3u - gl_LocalInvocationIndex];
    }
}
