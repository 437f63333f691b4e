// On the oldest targets an offset is added to the coordinate, which is exact where the level is known.
// @targets vulkan glsl120 essl100 hlsl30
// @with shader4 glsl120: --extensions GL_EXT_gpu_shader4,GL_ARB_shader_texture_lod
// @skip essl100: Mesa has no GL_EXT_shader_texture_lod
// @uncompiled glsl120+shader4: glslang lacks the extension
#version 450
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 colour;

void main() {
    vec2 uv = gl_FragCoord.xy * 0.11 + 0.013;
    colour = textureLodOffset(picture, uv, 0.0, ivec2(1, -2)) + textureLodOffset(picture, uv, 1.0, ivec2(-3, 1));
}
