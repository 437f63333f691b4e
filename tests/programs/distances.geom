#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; } gl_in[];
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; };
layout(location = 0) in vec4 shade[];
layout(location = 0) out vec4 tint;

void main() {
    for (int i = 0; i < 3; i++) {
        tint = shade[i] * gl_in[i].gl_ClipDistance[i & 1];
        gl_Position = gl_in[i].gl_Position;
        gl_ClipDistance = gl_in[i].gl_ClipDistance;
        EmitVertex();
    }
}
