#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_cull_mask : require
#extension GL_EXT_ray_tracing_position_fetch : require
// Every built-in of a hit shader, and a second ray with a payload of its own.
// @targets vulkan
// @spirv 1.4
// @skip validation: Debian 12's spirv-val predates the extension
layout(binding = 0) uniform accelerationStructureEXT scene;
struct Hit { mat4x3 to_world, to_object; mat3x4 transposed; vec4 rays[4]; vec4 range; ivec4 ids; uvec4 flags; };
layout(binding = 1) buffer Hits { Hit hits[16]; };
layout(location = 0) rayPayloadInEXT vec4 incoming;
layout(location = 2) rayPayloadEXT vec4 shadow;

void main() {
    if (gl_LaunchIDEXT.y / 2u == 1u) {
        hits[gl_LaunchIDEXT.x + 8u * (gl_LaunchIDEXT.y & 1u)] = Hit(
            gl_ObjectToWorldEXT, gl_WorldToObjectEXT, gl_WorldToObject3x4EXT,
            vec4[](gl_WorldRayOriginEXT.xyzz, gl_WorldRayDirectionEXT.xyzz, gl_ObjectRayOriginEXT.xyzz,
                gl_ObjectRayDirectionEXT.xyzz),
            vec4(gl_RayTminEXT, gl_RayTmaxEXT, gl_HitTEXT, 0.0),
            ivec4(gl_PrimitiveID, gl_InstanceID, gl_InstanceCustomIndexEXT, gl_GeometryIndexEXT),
            uvec4(gl_IncomingRayFlagsEXT, gl_HitKindEXT, gl_CullMaskEXT, gl_LaunchSizeEXT.x));
    }
    shadow = vec4(1.0);
    traceRayEXT(scene, gl_RayFlagsSkipClosestHitShaderEXT, 1, 0, 0, 0, gl_WorldRayOriginEXT, 3.5, vec3(0, 0, 1), 9.0, 2);
    incoming = shadow;
    if (gl_InstanceID == 0) incoming.xyz += gl_HitTriangleVertexPositionsEXT[2];
}
