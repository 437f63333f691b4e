#version 450
// A comparison at level 0 on arrays and cubes, for which core GLSL has no `textureLod`.
#extension GL_EXT_texture_shadow_lod : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { vec4 v[16]; } src;
layout(binding = 1) buffer Outputs { vec2 r[16]; } dst;
layout(binding = 2) uniform sampler2DArrayShadow stack;
layout(binding = 3) uniform samplerCubeShadow cube;

void main() {
    uint i = gl_LocalInvocationIndex;
    vec4 v = src.v[i];
    vec4 at = vec4(v.xyz + vec3(0.003, 0.005, 0.007), abs(v.w) * 0.25);
    dst.r[i] = vec2(textureLod(stack, at, 0.0), textureLod(cube, at, 0.0));
}
