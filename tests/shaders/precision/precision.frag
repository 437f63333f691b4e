#version 450
// Relaxed precision is kept where the target has it, and does not leak into full-precision work.
// @targets essl310 hlsl60
// @tolerance 2e-2
layout(binding = 0) uniform mediump sampler2D image;

layout(location = 0) in highp vec2 uv;
layout(location = 1) in mediump vec4 tint;
layout(location = 0) out mediump vec4 color;

void main() {
    mediump vec4 texel = texture(image, uv) * tint;
    highp float ramp = uv.x * 1000.0;
    color = texel + ramp * 0.001;
}
