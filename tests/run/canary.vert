#version 450
// The harness changes the literal in this shader's translations, and expects to notice in the varying.
layout(location = 0) in vec4 position;
layout(location = 0) out float height;

void main() {
    gl_Position = position;
    height = position.y * 1234.0;
}
