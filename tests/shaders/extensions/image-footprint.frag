// An instruction that only the grammar knows takes an image and a literal, and gives a struct.
// @targets vulkan glsl450
// @refuse glsl450: unsupported
// @spirv 1.4
// @skip validation: Debian 12's spirv-val predates this use of a sampled image
// @skip all: no driver here has the extension
#version 450
#extension GL_NV_shader_texture_footprint : require
layout(binding = 0) uniform texture2D picture;
layout(binding = 1) uniform sampler nearest;
layout(location = 0) out uvec2 mask;

void main() {
    gl_TextureFootprint2DNV footprint;
    textureFootprintLodNV(sampler2D(picture, nearest), vec2(0.5), 1.0, 2, true, footprint);
    mask = footprint.mask;
}
