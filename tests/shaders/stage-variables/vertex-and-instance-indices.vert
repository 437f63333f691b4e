#version 450
// The indices include the draw's base vertex and instance, which the harness makes non-zero. GL's instance id and
// both of Direct3D's leave them out.
// @also glsl120 glsl330 essl100 essl300
layout(location = 0) in vec4 position;
layout(location = 0) flat out ivec2 indices;

void main() {
    gl_Position = position;
    indices = ivec2(gl_VertexIndex, gl_InstanceIndex);
}
