#version 460
#extension GL_EXT_ray_tracing : require
// Writes the payload of a ray that hit nothing.
// @targets vulkan
// @spirv 1.4
layout(location = 0) rayPayloadInEXT vec4 color;

void main() {
    color = vec4(gl_WorldRayOriginEXT + gl_WorldRayDirectionEXT * gl_RayTminEXT, 1.0);
}
