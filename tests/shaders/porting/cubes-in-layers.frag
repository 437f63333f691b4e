// An array of cubes as a layered 2D image, which is exact for a sampler that takes the nearest texel.
// @targets vulkan essl300
// @refuse essl300: cube-seams
// @with allowed essl300 hlsl40: --allow cube-seams
#version 450
layout(binding = 0) uniform samplerCubeArray cubes;
layout(location = 0) out vec4 colours[2];

void main() {
    vec2 angles = gl_FragCoord.xy * vec2(0.79, 0.37);
    vec3 direction = vec3(cos(angles.x) * sin(angles.y), cos(angles.y), sin(angles.x) * sin(angles.y));
    colours[0] = textureLod(cubes, vec4(direction, gl_FragCoord.x - 3.2), 1.0) + vec4(textureSize(cubes, 0), 0);
    colours[1] = texture(cubes, vec4(vec2(-0.95, -0.93) + gl_FragCoord.xy * 0.01, -1.0, 1.0), 5.6);
}
