#version 450
// Rounding, modf and the hyperbolic functions, which came with GLSL 1.30.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @tolerance 2e-3
layout(location = 0) out vec4 rounded;
layout(location = 1) out vec4 hyperbolic;
layout(location = 2) out vec4 inverted;

void main() {
    float value = (floor(gl_FragCoord.x) + 8.0 * floor(gl_FragCoord.y) - 32.0) / 8.0;
    float whole;
    float part = modf(value, whole);
    rounded = vec4(trunc(value), roundEven(value), round(value + 0.0625), whole * 16.0 + part);
    hyperbolic = vec4(sinh(value), cosh(value), tanh(value), fma(value, 3.0, 0.5));
    inverted = vec4(asinh(value), acosh(abs(value) + 1.5), atanh(value / 5.0), ldexp(value, int(value)));
}
