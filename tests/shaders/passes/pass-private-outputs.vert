// On request, the size of a point is no output.
// @targets glsl450
// @flags: --cross no-point-size
// @skip glsl450: the option changes the outputs
#version 450
layout(location = 0) in vec4 v;
out gl_PerVertex { vec4 gl_Position; float gl_PointSize; };
void main() {
    gl_Position = v;
    gl_PointSize = 1.0;
}
