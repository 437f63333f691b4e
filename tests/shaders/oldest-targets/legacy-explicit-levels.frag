#version 450
// Levels and gradients in a fragment shader, for which the legacy versions need an extension.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @skip essl100: Mesa has no GL_EXT_shader_texture_lod
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform samplerCube cube;
layout(location = 0) out vec4 levels;
layout(location = 1) out vec4 gradients;

void main() {
    vec2 uv = (gl_FragCoord.xy + 0.2) / vec2(16.0, 8.0);
    levels = textureLod(plane, uv, 1.0) + textureLod(cube, vec3(uv + 0.01, 1.5), 2.0) + textureProjLod(plane, vec3(uv, 0.5), 2.0);
    gradients = textureGrad(plane, uv, vec2(0.25, 0.0), vec2(0.0, 0.5));
}
