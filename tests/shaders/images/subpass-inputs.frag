#version 450
// A subpass input is fetched at the fragment's position. The storage buffer at binding 0 would take the register
// of the first render target in Direct3D 11.
// @also glsl400 glsl420
layout(binding = 0) buffer Count { uint fragments; };
layout(binding = 1, input_attachment_index = 0) uniform subpassInput albedo;
layout(set = 1, binding = 1, input_attachment_index = 1) uniform usubpassInput ids;
layout(location = 0) out vec4 color;

void main() {
    color = subpassLoad(albedo) + vec4(subpassLoad(ids) & 255u);
    atomicAdd(fragments, 1u);
}
