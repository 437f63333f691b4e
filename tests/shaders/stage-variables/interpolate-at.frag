#version 450
// The operand is the input itself, or a part of it.
// @samples 4
// @also glsl150 glsl330 glsl410
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 pair[2];
layout(location = 0) out vec4 result;

void main() {
    result = vec4(interpolateAtSample(uv, 2), interpolateAtCentroid(uv.y), interpolateAtCentroid(pair[1]).x);
}
