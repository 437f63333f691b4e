#version 450

layout(triangles) in;
layout(points, max_vertices = 1) out;

layout(location = 0) in vec2 shade[];
layout(location = 0) out vec2 level;

void emit(vec4 at) {
    level = shade[0];
    gl_Position = at;
    gl_PointSize = 8.0;
    EmitVertex();
}

void main() {
    emit(0.5 * gl_in[0].gl_Position + 0.3 * gl_in[1].gl_Position + 0.2 * gl_in[2].gl_Position);
}
