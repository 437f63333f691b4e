// An instruction that only the grammar knows takes a pointer and a resource.
// @targets vulkan hlsl68
// @refuse hlsl68: unsupported
// @spirv 1.4
// @skip all: no driver here has the extension
#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_NV_ray_tracing_motion_blur : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadInEXT vec4 colour;

void main() {
    colour = vec4(0);
    traceRayMotionNV(scene, 0u, 255u, 0u, 0u, 0u, vec3(0), 0.1, vec3(1), 9.0, gl_CurrentRayTimeNV, 0);
    colour *= 0.5;
}
