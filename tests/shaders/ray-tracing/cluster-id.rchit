#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_NV_cluster_acceleration_structure : require
// The cluster that was hit.
// @targets vulkan
// @spirv 1.4
// @skip all: lavapipe lacks the extension
// @skip validation: Debian 12's spirv-val predates the extension
layout(location = 0) rayPayloadInEXT int cluster;

void main() {
    cluster = gl_ClusterIDNV;
}
