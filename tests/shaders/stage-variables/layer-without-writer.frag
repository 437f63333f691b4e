// Linked after a stage that writes no layer, this reads 0.
// @targets glsl450 hlsl50
// @skip all: a test of `link` reads the source
#version 450
layout(location = 0) out vec4 colour;
void main() { colour = vec4(gl_Layer); }
