// Arrays of buffers and of storage images with no length.
// @targets vulkan hlsl60
// @with length glsl450 essl310 hlsl50: --unbounded-length 4
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Data { uint values[]; } data[];
layout(set = 1, binding = 0, r32ui) uniform readonly uimage2D images[];

void main() {
    uint own = gl_LocalInvocationIndex;
    data[nonuniformEXT(own)].values[own] = imageLoad(images[nonuniformEXT(3u - own)], ivec2(own, 1)).x;
}
