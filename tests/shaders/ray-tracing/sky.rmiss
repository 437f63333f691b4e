#version 460
#extension GL_EXT_ray_tracing : require
// Writes the payload of a ray that hit nothing.
// @targets vulkan hlsl63
// @spirv 1.4
// @with named hlsl63: --export-name sky
// @skip hlsl63+named: the harness calls `main`
layout(location = 0) rayPayloadInEXT vec4 color;

void main() {
    color = vec4(gl_WorldRayOriginEXT + gl_WorldRayDirectionEXT * gl_RayTminEXT, 1.0);
}
