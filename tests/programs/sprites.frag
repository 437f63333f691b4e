#version 450

layout(location = 0) in vec3 shade;
layout(location = 2) flat in int instance;

layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(gl_PointCoord, gl_FrontFacing ? shade.y + 0.02 * float(instance) : 0.0, 1.0);
}
