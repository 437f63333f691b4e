#version 450
// Fetches and size queries, for which the host of a legacy version supplies the size.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @skip essl100: Mesa has no GL_EXT_shader_texture_lod
layout(binding = 0) uniform sampler2D plane;
layout(location = 0) out vec4 texel;
layout(location = 1) out vec4 sizes;

void main() {
    texel = texelFetch(plane, ivec2(gl_FragCoord.xy) + ivec2(3, 0), 0);
    sizes = vec4(textureSize(plane, 0), textureSize(plane, 2));
}
