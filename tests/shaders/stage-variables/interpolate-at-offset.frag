#version 450
// Offsets are in pixels here and in sixteenths of a pixel in HLSL.
// @samples 4
// @skip hlsl50 hlsl60: DXC's SPIR-V back end takes the sixteenths of EvaluateAttributeSnapped for whole pixels
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 pair[2];
layout(location = 0) out vec4 result;

void main() {
    result = vec4(interpolateAtOffset(uv, vec2(0.25, -0.375)), interpolateAtOffset(pair[1], vec2(-0.5, 0.4375)).zw);
}
