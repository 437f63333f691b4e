#version 450
// The texture functions that name their sampler's type, with bias, projection and derivatives.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform samplerCube cube;
layout(set = 1, binding = 0) uniform texture2D separate;
layout(set = 1, binding = 1) uniform sampler wrapping;
layout(binding = 4) uniform sampler2D pair[2];
layout(location = 0) out vec4 plain;
layout(location = 1) out vec4 varied;
layout(location = 2) out vec4 slopes;

void main() {
    vec2 uv = (gl_FragCoord.xy + 0.2) / vec2(16.0, 8.0);
    plain = texture(plane, uv) + texture(cube, vec3(uv * 0.5 + 0.01, 1.0), -4.0) + texture(pair[1], uv);
    varied = texture(plane, uv, 2.0) + textureProj(plane, vec3(uv * 2.0, 2.0)) + texture(sampler2D(separate, wrapping), uv + 1.0);
    slopes = vec4(dFdx(uv.x), dFdy(uv.y), fwidth(uv * 3.0));
}
