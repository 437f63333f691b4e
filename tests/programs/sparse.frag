#version 450

layout(location = 2, component = 1) in vec2 green_and_blue;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(0.5, green_and_blue, 1);
}
