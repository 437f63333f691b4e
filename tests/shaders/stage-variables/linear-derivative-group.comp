// A quad is four consecutive invocations, so each derivative is 2.
// @targets hlsl66
// @skip all: lavapipe has no derivatives in compute shaders
#version 450
#extension GL_NV_compute_shader_derivatives : require
layout(local_size_x = 4, local_size_y = 2) in;
layout(derivative_group_linearNV) in;
layout(binding = 0) buffer Results { float results[]; };
void main() { results[gl_GlobalInvocationID.x + 4 * gl_LocalInvocationID.y] = dFdy(float(gl_LocalInvocationIndex)); }
