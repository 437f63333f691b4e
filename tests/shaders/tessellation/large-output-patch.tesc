// A hull shader writes at most 3968 scalars, so these varyings are packed.
// @targets hlsl50
// @flags: --tessellation quads,equal,ccw --patch-size 32
// @skip all: lavapipe has too few locations
#version 450
layout(vertices = 32) out;
layout(location = 30) out vec4 v[];
void main() { v[gl_InvocationID] = gl_in[gl_InvocationID].gl_Position; gl_TessLevelOuter[0] = 1; }
