#version 450
#extension GL_AMD_shader_explicit_vertex_parameter : require
// AMD's barycentric coordinates, and an input read at one vertex.
// @targets vulkan glsl450
// @skip all: Mesa's software drivers have no barycentrics
layout(location = 0) __explicitInterpAMD in vec2 uv;
layout(location = 0) out vec2 color;

void main() {
    color = interpolateAtVertexAMD(uv, 1) * gl_BaryCoordSmoothAMD + gl_BaryCoordNoPerspCentroidAMD + gl_BaryCoordPullModelAMD.xy;
}
