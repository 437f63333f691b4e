#version 450
// The harness changes the literal in this shader's translations, and expects to notice in the pixels.
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(tint.rgb, tint.a * 1234.0);
}
