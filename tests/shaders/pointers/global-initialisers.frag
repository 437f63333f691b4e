#version 450
// Globals that start from a uniform, a varying and each other, which ES allows only in main.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300
layout(binding = 0) uniform Inputs { vec4 scale; };
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 color;
vec4 scaled = tint * scale;
vec4 doubled = scaled * 2.0;
float table[2] = float[](0.5, 1.5);

void main() {
    table[1] += doubled.x;
    color = doubled + table[1];
}
