#version 450
#extension GL_AMD_shader_fragment_mask : require
// The fragment mask of a compressed multisampled image.
// @targets vulkan glsl450
// @skip all: Mesa's software drivers have no fragment masks
layout(binding = 0) uniform sampler2DMSArray image;
layout(location = 0) out vec4 color;

void main() {
    ivec3 texel = ivec3(gl_FragCoord.xy, 1);
    color = fragmentFetchAMD(image, texel, fragmentMaskFetchAMD(image, texel) & 15u);
}
