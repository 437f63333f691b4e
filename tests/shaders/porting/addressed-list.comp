// Pointer arithmetic, casts, a linked list, atomics and packed members, all through addresses.
// @also hlsl68
// @with buffers glsl430 essl310 hlsl50: --addressed-buffers 3
// @with bytecode hlsl50:
#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer Node { Node next; uint count; uint8_t bytes[4]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Shape { float lead; layout(row_major) mat2x3 turn; vec3 tail[]; };
layout(binding = 0) buffer Roots { Node nodes; Shape shape; uint results[4]; vec4 sum; };

void main() {
    for (int i = 0; i < 4; i++) (nodes + i).next = i < 3 ? nodes + (i + 1) : Node(0ul);
    uint total = 0u;
    for (Node node = nodes; uint64_t(node) != 0ul; node = node.next) {
        total += atomicAdd(node.count, 3u) + uint(node.bytes[2]);
        node.bytes[1] = uint8_t(total);
    }
    Node last = Node(uint64_t(nodes) + 48ul);
    results[0] = total;
    results[1] = (last - 2).count;
    results[2] = uint(uint64_t(last) - uint64_t(nodes));
    results[3] = Node(uvec2(last)).count;
    // The addresses differ from run to run, so none may stay behind.
    for (int i = 0; i < 4; i++) (nodes + i).next = Node(0ul);
    sum = vec4(shape.turn[1] + shape.tail[total & 3u], shape.lead);
    shape.turn[0] = shape.tail[5];
}
