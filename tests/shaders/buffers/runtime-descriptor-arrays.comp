#version 450
#extension GL_EXT_nonuniform_qualifier : require
// Unbounded arrays of each kind of descriptor, with an index that differs between invocations.
// @targets vulkan hlsl60
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Result { vec4 value; } results[];
layout(set = 1, binding = 0) uniform Input { vec4 value; } inputs[];
layout(set = 2, binding = 0) uniform samplerBuffer tables[];
layout(set = 3, binding = 0, r32f) uniform imageBuffer columns[];
layout(set = 4, binding = 0, rgba32f) uniform readonly image2D images[];

void main() {
    uint lane = gl_LocalInvocationIndex;
    vec4 sum = inputs[nonuniformEXT(3u - lane)].value + texelFetch(tables[nonuniformEXT(lane)], 5);
    imageStore(columns[nonuniformEXT(lane)], 2, sum);
    results[nonuniformEXT(lane)].value = sum + imageLoad(images[nonuniformEXT(lane ^ 1u)], ivec2(3));
}
