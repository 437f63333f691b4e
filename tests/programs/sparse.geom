#version 450

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

layout(location = 1) in vec3 mixed[];

layout(location = 0) out vec2 ignored;
layout(location = 2) out float red;
layout(location = 2, component = 1) out vec2 green_and_blue;

void main() {
    for (int corner = 0; corner < 3; corner++) {
        ignored = vec2(3);
        red = mixed[corner].r;
        green_and_blue = mixed[corner].gb;
        gl_Position = gl_in[corner].gl_Position;
        EmitVertex();
    }
}
