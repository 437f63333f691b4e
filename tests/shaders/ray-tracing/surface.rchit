#version 460
#extension GL_EXT_ray_tracing : require
// Reads the hit's attributes, a matrix and the shader record.
// @targets vulkan hlsl63
// @spirv 1.4
// @skip hlsl63: the harness cannot bind a shader record as a constant buffer
layout(shaderRecordEXT) buffer Material { vec4 albedo; };
layout(location = 0) rayPayloadInEXT vec4 color;
hitAttributeEXT vec2 barycentrics;

void main() {
    color = albedo * vec4(gl_ObjectToWorldEXT * vec4(barycentrics, gl_HitTEXT, 1.0), gl_InstanceCustomIndexEXT);
}
