#version 450
// On GL each pair of an image and a sampler becomes one uniform, also through a call, and a fetch needs no sampler.
// @targets vulkan essl310 hlsl60
// @show-all
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) uniform texture2D surface;
layout(binding = 1) uniform texture2D noise;
layout(binding = 2) uniform sampler mirrored;
layout(binding = 3) uniform sampler tiled;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec4 zoomed(texture2D image, sampler addressing) {
    return texture(sampler2D(image, addressing), uv * 2.0);
}

void main() {
    color = zoomed(surface, tiled) + zoomed(surface, mirrored) + texelFetch(noise, ivec2(gl_FragCoord.xy), 0);
}
