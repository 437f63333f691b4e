// Gathers, with offsets and with comparison, and the number of levels, where the target has none of them.
// @targets vulkan glsl130 essl300 hlsl41
#version 450
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform usampler2DArray layers;
layout(binding = 2) uniform sampler2DShadow depth;
layout(location = 0) out vec4 colours[3];

void main() {
    vec2 uv = gl_FragCoord.xy * 0.17 - 0.21;
    const ivec2 offsets[4] = ivec2[](ivec2(1, 0), ivec2(-2, 1), ivec2(0, 3), ivec2(2, 2));
    colours[0] = textureGather(picture, uv, 2) + textureGatherOffset(picture, uv, ivec2(-1, 2)) * 8.0;
    colours[1] = textureGatherOffsets(picture, uv, offsets, 1) + float(textureQueryLevels(picture));
    colours[2] = textureGather(depth, uv, 0.5) + float(textureQueryLevels(layers));
}
