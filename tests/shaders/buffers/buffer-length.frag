#version 450
// Shader model 4 reads storage buffers, but cannot ask for their size.
// @also hlsl41
// @refuse hlsl41: unsupported (lacks queries of a buffer's size)
layout(binding = 0) readonly buffer Colors { vec4 colors[]; };
layout(location = 0) out vec4 color;

void main() {
    color = colors[colors.length() - 1];
}
