#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec2 layers[][2];
layout(location = 0) out vec4 tint;

void main() {
    for (int i = 0; i < 3; i++) {
        tint = vec4(layers[i][0], layers[i][1]);
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
}
