#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_structured_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
// A heap that starts at an offset, with plain data among its descriptors. Each descriptor takes 32 bytes, so `first` is at
// byte 96, and the entries, of 64 bytes each, start at byte 128.
// @targets vulkan glsl450 essl320 hlsl50 hlsl60
// @flags: --unbounded-length 8
// @with heaps hlsl66:
// @skip hlsl66+heaps: lavapipe has no descriptor heaps
// @refuse vulkan: unsupported (the sizes of descriptors are the device's)
// @spirv 1.6
// @skip reference: lavapipe has no descriptor heaps
// @skip validation: Debian 12's spirv-val predates the extension
// @expect 0.0 u32 32 64 96004 128 160004 32 64 96004 192 224004
layout(local_size_x = 2) in;

layout(buffer_type) buffer Data { uint a; uint b; };
struct Entry { uint tag; Data data; };
layout(constant_id = 0) const uint START = 32;
layout(heap_offset = START) resourceheap Heap {
    uint count;
    layout(row_major) mat3 turn;
    Data first;
    Entry entries[2];
} heap;
layout(binding = 0) buffer Results { uint words[2][5]; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    vec3 column = heap.turn[1];
    words[lane][0] = heap.count;
    words[lane][1] = floatBitsToUint(column.z);
    words[lane][2] = heap.first.b;
    words[lane][3] = heap.entries[lane].tag;
    words[lane][4] = heap.entries[nonuniformEXT(lane)].data.b;
}
