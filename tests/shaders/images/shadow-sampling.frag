#version 450
// The depth reference joins the coordinate in GLSL, except in a gather, and is an argument of its own in HLSL.
// @also glsl150 glsl410
layout(binding = 0) uniform sampler2DShadow plane;
layout(binding = 1) uniform sampler2DArrayShadow stack;
layout(binding = 2) uniform samplerCubeShadow cube;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 r[4];

void main() {
    // Magnified, so that every driver picks level 0.
    vec2 uv = at.xy * 0.25;
    r[0] = vec4(texture(plane, vec3(uv, at.w)), textureLod(plane, at.xyw, 0.0),
                textureOffset(plane, vec3(uv, at.w), ivec2(3, -1)), texture(stack, vec4(uv, at.z * 2.0, at.w)));
    r[1] = vec4(texture(cube, vec4(uv, -1.0, at.w)), textureLodOffset(plane, at.xyw, 0.0, ivec2(-2, 1)), 0.0, 0.0);
    r[2] = textureGather(plane, at.xy, at.w) + 2.0 * textureGatherOffset(plane, at.xy, at.w, ivec2(1, 2));
    r[3] = textureGather(stack, vec3(at.xy, 2.0), at.w);
}
