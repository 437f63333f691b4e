// Red is 1 for NaN, where the target has no `isnan`.
// @targets glsl110 glsl120 essl100 hlsl30
// @refuse hlsl30: nan-test
// @input 0.0 f32 0x7fc00000
#version 450
layout(set = 0, binding = 0) uniform Input { float value; };
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(isnan(value) ? 1.0 : 0.0, 0.0, 0.0, 1.0);
}
