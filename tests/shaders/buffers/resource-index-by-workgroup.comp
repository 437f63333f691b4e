// Direct3D has to be told of an index that varies within the dispatch, and not of one from a uniform.
// @targets hlsl51
// @workgroups 4 1 1
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { uint value; } buffers[4];
layout(binding = 1) uniform Choice { uint chosen; };
layout(binding = 2) readonly buffer A { uint value; } sources[2];
void main() { buffers[gl_WorkGroupID.x].value = sources[chosen & 1u].value; }
