// FXC fails on an array of attributes that the vertex index picks from.
// @targets hlsl40 hlsl50
#version 450
layout(location = 0) in vec2 corners[4];

void main() {
    gl_Position = vec4(corners[gl_VertexIndex & 3], 0.0, 1.0);
}
