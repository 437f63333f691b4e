// Interpolating a flat input gives its one value. FXC and DXC reject the attempt.
// @targets glsl450 hlsl50 hlsl60
#version 450
layout(location = 0) flat in vec4 tint;
layout(location = 0) out vec4 colour;

void main() {
    colour = interpolateAtCentroid(tint) + interpolateAtOffset(tint, vec2(0.25, -0.125)) + interpolateAtSample(tint, 0);
}
