#version 460
#extension GL_EXT_ray_query : require
// A ray query with a loop over its candidates.
// @targets vulkan hlsl65
// @spirv 1.4
layout(local_size_x = 8) in;
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Result { float distances[]; };

void main() {
    rayQueryEXT query;
    vec3 origin = vec3(float(gl_LocalInvocationIndex) * 0.4 - 1.5, -0.6, 0.0);
    rayQueryInitializeEXT(query, scene, gl_RayFlagsNoneEXT, 0xff, origin, 0.0, vec3(0.0, 0.0, 1.0), 10.0);
    while (rayQueryProceedEXT(query)) {
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT) {
            rayQueryConfirmIntersectionEXT(query);
        }
    }
    if (rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT) {
        distances[gl_LocalInvocationIndex] = rayQueryGetIntersectionTEXT(query, true);
    }
}
