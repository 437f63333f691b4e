#version 450
// The harness changes the literal in this shader's translations, and expects to notice in the buffer.
// @also glsl430 glsl460 essl320
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint words[4]; };

void main() {
    words[gl_LocalInvocationIndex] ^= 1234u;
}
