#version 450
// Sampling of every shape of texture, with a bias, a level, gradients and offsets. Each level holds different texels.
// @also glsl150 glsl410 essl300
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform sampler2DArray stack;
layout(binding = 2) uniform sampler3D volume;
layout(binding = 3) uniform samplerCube cube;
layout(binding = 4) uniform sampler2D further;
layout(location = 0) in vec3 at;
layout(location = 0) out vec4 r[7];

void main() {
    vec3 far = at * 3.0 - 1.0;
    vec2 dx = vec2(0.25, 0.0), dy = vec2(0.0, 0.125);
    r[0] = texture(plane, at.xy) + 8.0 * texture(plane, at.xy * 0.01 + 0.4, 20.0);
    r[1] = textureLod(plane, far.xy, 1.0) + 8.0 * textureGrad(plane, far.xy, dx, dy);
    r[2] = textureLodOffset(plane, at.xy, 0.0, ivec2(-8, 3)) + 8.0 * textureGradOffset(plane, at.xy, dx, dy, ivec2(1));
    r[3] = textureLod(stack, far, 1.0) + 8.0 * textureOffset(stack, vec3(at.xy * 0.1, far.z), ivec2(2, -1));
    r[4] = textureLod(volume, far, 1.0) + 8.0 * textureLodOffset(volume, at, 0.0, ivec3(1, -2, 1));
    r[5] = textureLod(cube, at - 0.5, 1.0) + 8.0 * textureLod(cube, 0.5 - at.zxy, 0.0);
    r[6] = textureLod(further, at.xy, 1.0);
}
