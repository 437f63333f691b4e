#version 450
// The sampler types that have no default precision on ES, and level 0 of shadow samplers that have no textureLod.
// @targets vulkan glsl330 glsl410 essl300 essl320
layout(binding = 0) uniform sampler3D volume;
layout(binding = 1) uniform sampler2DArray layers;
layout(binding = 2) uniform usampler2D words;
layout(binding = 3) uniform sampler2DArrayShadow cascades;
layout(binding = 4) uniform sampler1D ramp;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec4 word;
layout(location = 2) out vec2 lit;

void main() {
    vec2 uv = (gl_FragCoord.xy + 0.2) / vec2(16.0, 8.0);
    color = textureLod(volume, vec3(uv, 0.6), 0.0) + textureLodOffset(layers, vec3(uv, 2.0), 1.0, ivec2(1, -1)) + textureLod(ramp, uv.x, 0.0);
    word = texelFetch(words, ivec2(gl_FragCoord.xy) / 2, 1) ^ uint(textureSize(layers, 1).z + textureSize(ramp, 1));
    lit = vec2(textureGrad(cascades, vec4(uv, 1.0, 0.5), vec2(0.0), vec2(0.0)), textureOffset(cascades, vec4(uv, 2.0, 0.5), ivec2(1, 0)));
}
