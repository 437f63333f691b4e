// Each invocation gets the sum over the earlier lanes that have its key.
// @targets vulkan glsl450 hlsl60 hlsl65
// @skip reference vulkan glsl450 hlsl65: no driver here has partitions
// @input 0.0 u32 0 1 1 2 0 4 1 8
// @expect 0.0 u32 0 0 1 0 0 1 1 2
#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_NV_shader_subgroup_partitioned : require
layout(local_size_x = 16) in;

layout(set = 0, binding = 0, std430) buffer Values { uvec2 v[16]; } values;

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 peers = subgroupPartitionNV(values.v[i].x & 3u);
    values.v[i].y = subgroupPartitionedExclusiveAddNV(values.v[i].y, peers);
}
