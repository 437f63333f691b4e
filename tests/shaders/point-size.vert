#version 450
// HLSL has no point size, so it is dropped with a warning.
// @targets essl310 hlsl50
layout(location = 0) in vec4 position;

void main() {
    gl_Position = position;
    gl_PointSize = 4.0;
}
