// FXC takes each second test to be decided by the first, although one is signed and the other is not.
// @targets hlsl60
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Results { ivec4 results[16]; };

void main() {
    uint id = gl_LocalInvocationIndex, a = id * 0x1357a9b1u, b = id * 0x2468ace1u;
    int c = int(id * 0x3579bdf1u);
    uint raised = mix(b, 7u, b < 5u);
    int lowered = mix(2, c, c < 5);
    results[id] = ivec4(mix(id > 3u, a > 0u, int(a) <= -8), int(raised) > 3, uint(lowered) > 9u, 0);
}
