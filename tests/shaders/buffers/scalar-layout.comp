#version 450
// Scalar layout in uniform and storage buffers: vectors across 16-byte lines, tight matrices of both majornesses,
// and structs of odd size, read and written.
// @with bytecode hlsl50: --read-only-buffers uav
// @skip hlsl50+bytecode: vkd3d 1.2 cannot tell a buffer's size
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 3) in;

struct Vertex { float weight; vec4 color; vec3 normal; mat2x3 frame; uint id; };

layout(binding = 0, scalar) uniform Constants { float lead; Vertex vertices[3]; layout(row_major) mat3 turn; } u;
layout(binding = 1, scalar) buffer Storage { vec3 points[3]; layout(row_major) Vertex vertices[]; } s;

void main() {
    uint i = gl_LocalInvocationIndex;
    s.points[i] = u.turn[i] * u.lead + s.vertices[i].frame[1];
    s.vertices[i] = u.vertices[2u - i];
    s.vertices[3u + i].color[i] = u.vertices[i].color[3u - i];
    s.vertices[3u + i].id = uint(s.vertices.length());
}
