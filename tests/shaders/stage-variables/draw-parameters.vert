#version 460
// The bases themselves, beside push constants, which also need a uniform buffer.
// @also glsl150 glsl410 essl300
layout(push_constant) uniform Push { ivec2 offset; };
layout(location = 0) flat out ivec4 bases;

void main() {
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
    bases = ivec4(gl_BaseVertex, gl_BaseInstance, ivec2(gl_VertexIndex, gl_InstanceIndex) + offset);
}
