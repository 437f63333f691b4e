#version 450

layout(binding = 0) readonly buffer Halves {
    vec4 halves[];
};

layout(location = 0) flat in int index;

layout(location = 0) out vec4 color;

void main() {
    color = halves[2 * index + 1];
}
