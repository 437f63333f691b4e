// The mask has only the bit of the sample that is being shaded.
// @targets hlsl50
// @samples 4
#version 450
layout(location = 0) out vec2 colour;
void main() { colour = vec2(gl_SampleID, gl_SampleMaskIn[0]); }
