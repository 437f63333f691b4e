#version 450
// Gathers of each channel, from floats and integers, with a constant offset, a variable one, and four at once.
// @also glsl330 glsl410
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform usampler2DArray stack;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in ivec2 shift;
layout(location = 0) out vec4 r[4];
layout(location = 4) out uvec4 integers;

void main() {
    r[0] = textureGather(plane, uv) + 8.0 * textureGather(plane, uv, 3);
    r[1] = textureGatherOffset(plane, uv, ivec2(-3, 2), 1);
    r[2] = textureGatherOffset(plane, uv, (shift & 7) - 4, 2);
    r[3] = textureGatherOffsets(plane, uv, ivec2[](ivec2(0, 1), ivec2(2, -1), ivec2(-3, 0), ivec2(4, 4)), 1);
    integers = textureGather(stack, vec3(uv, 1.0), 2);
}
