#version 450

layout(location = 0) in float level;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(gl_PointCoord, level, 1);
}
