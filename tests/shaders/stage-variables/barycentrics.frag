#version 450
#extension GL_EXT_fragment_shader_barycentric : require
// Both kinds of barycentric coordinate, and inputs for each vertex.
// @targets vulkan glsl450 essl320 hlsl61
// @skip all: Mesa's software drivers have no barycentrics
layout(location = 0) pervertexEXT in vec3 normals[];
layout(location = 1) pervertexEXT in Corner { vec2 uv; int id; } corners[];
layout(location = 0) out vec4 color;

void main() {
    color = vec4(mat3(normals[0], normals[1], normals[2]) * gl_BaryCoordEXT, corners[2].id);
    color.xy += corners[1].uv * gl_BaryCoordNoPerspEXT.y;
}
