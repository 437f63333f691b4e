// `SV_VertexID` would take a 17th register, which shader model 4.0 lacks.
// @targets hlsl40 hlsl50
// @refuse hlsl40: unsupported
#version 450
layout(location = 0) in vec4 a[16];
void main() { gl_Position = a[gl_VertexIndex & 15]; }
