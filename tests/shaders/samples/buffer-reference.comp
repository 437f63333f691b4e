#version 460
#extension GL_EXT_buffer_reference : require
// Reads and writes through buffer references.
// @targets vulkan glsl460
layout(local_size_x = 4) in;
layout(buffer_reference, std430) readonly buffer Source { vec4 values[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Target { uint count; float sums[]; };
layout(push_constant) uniform Arguments { Source source; Target target; };

void main() {
    vec4 value = source.values[gl_LocalInvocationIndex];
    target.sums[gl_LocalInvocationIndex] = value.x + value.y;
    atomicAdd(target.count, 1u);
}
