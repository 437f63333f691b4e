#version 450
// A cube array's coordinate is full, so the depth reference is an argument of its own, and its size counts cubes.
// @also glsl330 glsl410
layout(binding = 0) uniform samplerCubeArray colors;
layout(binding = 1) uniform samplerCubeArrayShadow depths;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 others;

void main() {
    color = textureLod(colors, vec4(at.xyz - 0.5, at.w * 2.0), 1.0);
    others = vec4(textureSize(colors, 1), texture(depths, vec4(at.xy * 0.25, 1.0, at.z * 2.0), at.w));
}
