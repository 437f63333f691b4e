#version 450
// Arrays of blocks, and equal binding numbers in several sets, stay distinct buffers, whether read-only or not.
// @also hlsl51
// @spirv 1.0
// @with bytecode hlsl50: --read-only-buffers uav
layout(set = 0, binding = 0) uniform Near { uvec4 value; } near[2];
layout(set = 0, binding = 1) uniform Next { uvec4 value; } next;
layout(set = 1, binding = 0) uniform Far { uvec4 value; } far;
layout(set = 0, binding = 2) buffer Banks { uvec4 value; } banks[2];
layout(set = 0, binding = 3) readonly buffer Source { uvec4 value; } source;
layout(set = 3, binding = 3) buffer Sink { uvec4 value; } sink;
layout(set = 2, binding = 20) uniform High { uvec4 value; } high;
layout(push_constant) uniform Push { uvec4 value; } push;

void main() {
    for (int k = 0; k < 2; k++)
        banks[k].value += near[1 - k].value * 3u + next.value;
    sink.value = source.value ^ (far.value * 5u + high.value * 7u + push.value);
}
