#version 450
// The coordinate and the depth reference are both divided by q, which is the last component however many there are.
// @also glsl150 glsl410 essl300
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform sampler3D volume;
layout(binding = 2) uniform sampler2DShadow depths;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 r[4];

void main() {
    vec4 near = vec4(at.xyz * 0.25, at.w + 1.0);
    r[0] = textureProj(plane, near) + 8.0 * textureProjLod(plane, at.xyz, 1.0);
    r[1] = textureProjLodOffset(plane, at, 0.0, ivec2(1, -2));
    r[2] = textureProjLod(volume, at, 1.0) + 8.0 * textureProjGrad(plane, at, vec2(0.25, 0.0), vec2(0.0, 0.125));
    r[3] = vec4(textureProj(depths, vec4(near.xy, at.z, near.w)), textureProjLod(depths, at, 0.0), 0.0, 0.0);
}
