// FXC fails on an array of each vertex that is indexed at run time.
// @targets hlsl40 hlsl50
#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(set = 0, binding = 0) uniform Choice { int pick; } choice;
layout(location = 0) in float depths[][4];
layout(location = 0) out float depth;

void main() {
    for (int i = 0; i < 3; i++) {
        depth = depths[i][choice.pick & 3];
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
}
