// Direct3D has quad operations only in pixel shaders and in workgroups.
// @targets hlsl60
// @skip all: lavapipe has no quads in this stage
#version 450
#extension GL_KHR_shader_subgroup_quad : require
layout(location = 0) in vec4 a;
void main() { gl_Position = subgroupQuadSwapHorizontal(a); }
