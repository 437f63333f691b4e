#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// References that refer to their own type, are chosen, passed, returned, cast and offset, in three layouts.
// @targets vulkan
// @with words vulkan: --extensions GL_EXT_buffer_reference,GL_EXT_buffer_reference_uvec2,GL_EXT_scalar_block_layout
// @spirv 1.5
// @optimize
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Node { Node next; uint value; };
struct Packed { vec3 place; float weight; vec2 uv; };
layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Tight { float first; Packed items[3]; };
layout(buffer_reference, std140) buffer Padded { float spaced[3]; layout(row_major) mat2x3 matrix; };
layout(binding = 0) buffer Roots { Node nodes[3]; Tight tight; Padded padded; uint sum; uint offsets[2]; };

Node either(bool first, Node one, Node other) {
    return first ? one : other;
}

void main() {
    nodes[0].next = nodes[2];
    nodes[2].next = nodes[1];
    nodes[1].next = Node(uint64_t(0));
    uint total = 0u;
    for (Node node = nodes[0]; uint64_t(node) != 0ul; node = node.next) total = total * 3u + node.value;
    sum = total;
    nodes[0].next = nodes[2].next = Node(uvec2(0));
    either((total & 1u) == 0u, nodes[0], nodes[1]).value = 5u;
    (nodes[2] + 2).value = 6u;
    offsets = uint[](uint(uint64_t(nodes[1]) - uint64_t(nodes[0])), uvec2(nodes[2]).x - uvec2(nodes[0]).x);
    tight.items[2] = tight.items[0];
    Tight(uint64_t(tight) + 128ul).items[1].uv = vec2(padded.spaced[2], tight.first);
    padded.matrix[1] = padded.matrix[0] + tight.items[1].place;
}
