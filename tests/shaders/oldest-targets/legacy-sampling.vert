#version 450
// A vertex shader samples at a level and fetches, with no extension.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
layout(binding = 0) uniform sampler2D heights;
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 fetched;

void main() {
    gl_Position = position + textureLod(heights, position.xy + 0.003, 1.0);
    fetched = texelFetch(heights, ivec2(abs(position.zw)), 0);
}
