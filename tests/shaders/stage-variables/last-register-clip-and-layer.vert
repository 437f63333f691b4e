// A clip distance and the layer share no register, so this varying is packed.
// @targets hlsl50 hlsl60
// @skip all: lavapipe has too few locations
#version 450
#extension GL_ARB_shader_viewport_layer_array : require
layout(location = 0) in vec4 a;
layout(location = 29) out vec4 v;
void main() { gl_Position = a; v = a; gl_ClipDistance[0] = a.x; gl_Layer = 1; }
