#version 450

layout(triangles, equal_spacing, ccw) in;

layout(location = 1) in vec3 shade[];
layout(location = 3) patch in float gain;

layout(location = 0) out vec3 ignored;
layout(location = 1) out vec3 mixed;

void main() {
    ignored = gl_TessCoord;
    mixed = mat3(shade[0], shade[1], shade[2]) * gl_TessCoord * gain;
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
}
