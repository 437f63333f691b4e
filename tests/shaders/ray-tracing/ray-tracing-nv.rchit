#version 460
#extension GL_NV_ray_tracing : require
// NVIDIA's first ray-tracing extension, in which payloads go by location.
// @targets vulkan
// @spirv 1.4
// @skip all: lavapipe lacks the extension
layout(binding = 0) uniform accelerationStructureNV scene;
layout(location = 0) rayPayloadInNV vec4 color;
layout(location = 1) rayPayloadNV float shadow;
layout(location = 2) callableDataNV vec4 material;
hitAttributeNV vec2 barycentrics;

void main() {
    traceNV(scene, gl_RayFlagsOpaqueNV, 0xff, 0, 0, 0, gl_WorldRayOriginNV, gl_HitTNV, vec3(0, 1, 0), 9.0, 1);
    executeCallableNV(0, 2);
    color = material * shadow + barycentrics.xyxy;
}
