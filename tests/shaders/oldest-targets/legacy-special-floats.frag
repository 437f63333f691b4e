#version 450
// Tests for NaN and infinity, and an infinite constant, without bit casts.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @input 0.0 f32 0x7fc00000 0x7f800000 0xff800000 0x7f7fffff
// @refuse hlsl30: nan-test
layout(binding = 0) uniform Operands { vec4 values; };
layout(location = 0) out vec4 kinds;
layout(location = 1) out vec4 bounded;

void main() {
    kinds = vec4(isnan(values)) + 2.0 * vec4(isinf(values));
    bounded = vec4(lessThan(values.yzww, vec4(1.0 / 0.0)));
}
