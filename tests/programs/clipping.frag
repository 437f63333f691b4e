#version 450
in float gl_ClipDistance[1];
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(tint.rg, gl_ClipDistance[0], 1);
}
