#version 450
// Fetches of one sample, from a texture and from a subpass input.
// @skip reference vulkan glsl450 essl310 hlsl50 hlsl60: the harness cannot fill a multisampled image
layout(binding = 0) uniform sampler2DMS image;
layout(binding = 1, input_attachment_index = 0) uniform subpassInputMS previous;
layout(location = 0) out vec4 color;

void main() {
    color = texelFetch(image, textureSize(image) / 2, 1) + subpassLoad(previous, 2);
}
