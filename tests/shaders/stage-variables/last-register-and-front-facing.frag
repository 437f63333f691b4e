// The facing takes a register too, so this varying is packed.
// @targets hlsl50 hlsl60
// @skip all: lavapipe has too few locations
#version 450
layout(location = 30) in vec4 v;
layout(location = 0) out vec4 colour;
void main() { colour = gl_FrontFacing ? v : -v; }
