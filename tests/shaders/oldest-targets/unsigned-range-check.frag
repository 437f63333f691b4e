// The difference wraps below zero, so it is outside the range and red is 0.
// @targets glsl120 essl100 hlsl30
// @input 0.0 u32 3
// @show-all
#version 450
layout(set = 0, binding = 0) uniform Choice { uint index; };
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(index - 5u < 10u ? 1.0 : 0.0, 0.0, 0.0, 1.0);
}
