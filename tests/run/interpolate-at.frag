#version 450
// Offsets are in pixels here and in sixteenths of a pixel in HLSL. The operand is the input itself, or a part of it.
// @samples 4
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 pair[2];
layout(location = 0) out vec4 offset;
layout(location = 1) out vec4 others;

void main() {
    offset = vec4(interpolateAtOffset(uv, vec2(0.25, -0.375)), interpolateAtOffset(pair[1], vec2(-0.5, 0.4375)).zw);
    others = vec4(interpolateAtSample(uv, 2), interpolateAtCentroid(uv.y), interpolateAtCentroid(pair[0]).x);
}
