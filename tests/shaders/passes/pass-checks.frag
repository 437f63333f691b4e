// GLSL ES 1.00 interpolates every varying.
// @targets essl100
// @flags: --allow flat-interpolated
// @skip all: the result is an approximation
#version 450
layout(location = 0) flat in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    o = v;
}
