#version 450
#extension GL_NV_fragment_shader_barycentric : require
// NVIDIA's extension for barycentric coordinates.
// @targets vulkan glsl450
// @skip all: Mesa's software drivers have no barycentrics
layout(location = 0) pervertexNV in vec3 normals[];
layout(location = 0) out vec3 color;

void main() {
    color = normals[1] * gl_BaryCoordNV + gl_BaryCoordNoPerspNV;
}
