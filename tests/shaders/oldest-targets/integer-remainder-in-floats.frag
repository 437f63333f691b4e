// FXC divides through an inexact reciprocal in shader model 3. The colour is (4, 1, 13, 2).
// @targets glsl110 glsl120 essl100 hlsl30
// @input 0.0 i32 14 41
// @tolerance 0
#version 450
layout(binding = 0) uniform Numbers { int a; int b; };
layout(location = 0) out vec4 colour;
void main() { colour = vec4(a % 10, b / 41, b % a, b / a); }
