// OpenGL's base vertex is 0 in a draw without indices, so the host's uniform then stands in.
// @targets glsl450
#version 460
layout(location = 0) flat out int corner;

void main() {
    corner = gl_VertexIndex - gl_BaseVertex;
    gl_Position = vec4(corner == 1 ? 3.0 : -1.0, corner == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
