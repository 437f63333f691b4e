// An image of one level needs no level and no derivative. Each sample here is of level 0 in any image.
// @targets vulkan glsl120 hlsl30
// @refuse glsl120: offset-level
// @refuse hlsl30: unsupported
// @with one glsl120 hlsl30: --single-level 0:0
// @with bare essl100: --single-level 0:0 --no-extensions
// @integers 1 3
#version 450
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform Blur { float radius; };
layout(location = 0) out vec4 colour;

void main() {
    vec2 uv = gl_FragCoord.xy * 0.03 + 0.007;
    colour = textureOffset(picture, uv, ivec2(1, 2)) + texelFetch(picture, ivec2(gl_FragCoord.xy) / 2, 0);
    for (float k = -abs(radius); k <= abs(radius); k += 1.0) colour += texture(picture, uv + vec2(k / 16.0, 0));
}
