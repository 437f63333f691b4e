// Bindings of set 0 stay, so the manifest says how many slots the device needs.
// @targets essl310
#version 450
layout(local_size_x = 16) in;
layout(set = 0, binding = 9, std430) buffer Values { uint values[16]; };
layout(set = 0, binding = 10, r32ui) uniform readonly uimage2D counts;

void main() {
    values[gl_LocalInvocationIndex] = imageLoad(counts, ivec2(gl_LocalInvocationIndex, 0)).x + 1u;
}
