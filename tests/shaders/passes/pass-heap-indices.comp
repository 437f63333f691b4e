#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
// With descriptor heaps, an index may differ between lanes although nothing decorates it.
// @targets glsl450 hlsl50 hlsl60
// @flags: --unbounded-length 4
// @spirv 1.6
// @skip reference: lavapipe has no descriptor heaps
// @skip validation: Debian 12's spirv-val predates the extension
// @expect 0.0 u32 3004 2004 1004 4
layout(local_size_x = 4) in;
layout(descriptor_heap) readonly buffer Data { uint a; uint b; } all_data[];
layout(binding = 0) buffer Results { uint words[4]; };

void main() {
    words[gl_LocalInvocationID.x] = all_data[3u - gl_LocalInvocationID.x].b;
}
