#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_tracing_position_fetch : require
// Everything that a ray query tells, through a query that is global and one that is passed to a function.
// @targets vulkan hlsl65
// @spirv 1.4
// @skip validation: Debian 12's spirv-val predates the extension
// @refuse hlsl65: unsupported (HLSL cannot fetch a triangle's positions)
layout(local_size_x = 8) in;
layout(binding = 0) uniform accelerationStructureEXT scene;
struct Hit { mat4x3 to_world, to_object; vec3 vectors[5]; vec4 numbers; ivec4 ids; uvec4 more; };
layout(binding = 1) buffer Hits { Hit hits[8]; uint early[8]; };
rayQueryEXT global;

void walk(rayQueryEXT query) {
    while (rayQueryProceedEXT(query)) {
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionAABBEXT) {
            if (!rayQueryGetIntersectionCandidateAABBOpaqueEXT(query)) rayQueryGenerateIntersectionEXT(query, 4.5);
        } else if (rayQueryGetIntersectionBarycentricsEXT(query, false).x < 0.6) {
            rayQueryConfirmIntersectionEXT(query);
        }
    }
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    vec3 origin = vec3(float(lane) * 0.4 - 1.5, -0.6, 0.0);
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsNoOpaqueEXT, 0xff, origin, 0.5, vec3(0, 0, 1), 10.0);
    walk(query);
    uint type = rayQueryGetIntersectionTypeEXT(query, true);
    if (type != gl_RayQueryCommittedIntersectionNoneEXT) {
        hits[lane].to_world = rayQueryGetIntersectionObjectToWorldEXT(query, true);
        hits[lane].to_object = rayQueryGetIntersectionWorldToObjectEXT(query, true);
        hits[lane].vectors[0] = rayQueryGetWorldRayOriginEXT(query);
        hits[lane].vectors[1] = rayQueryGetWorldRayDirectionEXT(query);
        hits[lane].vectors[2] = rayQueryGetIntersectionObjectRayOriginEXT(query, true);
        hits[lane].vectors[3] = rayQueryGetIntersectionObjectRayDirectionEXT(query, true);
        hits[lane].numbers.xy = vec2(rayQueryGetRayTMinEXT(query), rayQueryGetIntersectionTEXT(query, true));
        hits[lane].ids = ivec4(
            rayQueryGetIntersectionInstanceCustomIndexEXT(query, true), rayQueryGetIntersectionInstanceIdEXT(query, true),
            rayQueryGetIntersectionGeometryIndexEXT(query, true), rayQueryGetIntersectionPrimitiveIndexEXT(query, true));
        hits[lane].more.xyz = uvec3(type, rayQueryGetRayFlagsEXT(query),
            rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(query, true));
    }
    if (type == gl_RayQueryCommittedIntersectionTriangleEXT) {
        vec3 corners[3];
        rayQueryGetIntersectionTriangleVertexPositionsEXT(query, true, corners);
        hits[lane].vectors[4] = corners[1];
        hits[lane].more.w = uint(rayQueryGetIntersectionFrontFaceEXT(query, true));
    }
    rayQueryInitializeEXT(global, scene, gl_RayFlagsNoneEXT, 1, origin, 0.0, vec3(0, 0, 1), 10.0);
    early[lane] = 0u;
    while (rayQueryProceedEXT(global)) {
        early[lane]++;
        rayQueryTerminateEXT(global);
    }
}
