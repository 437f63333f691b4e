// Blocks in workgroup memory alias each other, so they become views of one array of words.
// @spirv 1.4
// @skip reference: lavapipe lacks the extension
// @expect 0.0 f32 2 3 10 10 2 3 11 10 2 3 12 10 2 3 13 10
#version 450
#extension GL_EXT_shared_memory_block : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { vec4 a[4]; };
shared Words { uint words[8]; };
shared Floats { layout(offset = 8) vec2 pair; vec4 rest; };

void main() {
    uint i = gl_LocalInvocationIndex;
    words[i] = floatBitsToUint(float(i));
    words[i + 4u] = floatBitsToUint(float(i + 10u));
    barrier();
    a[i] = vec4(pair, rest[i], rest.x);
}
