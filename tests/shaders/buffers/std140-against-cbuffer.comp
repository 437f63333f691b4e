#version 450
// Members that a cbuffer would place elsewhere than std140 does: after an array, a matrix or a struct, whose tail
// a cbuffer fills, and vectors that it would pack more tightly. Booleans are whole words.
// @with bytecode hlsl50: --read-only-buffers uav
struct Tail { vec2 pair; float single; };
struct Nest { float lead; vec2 pair; Tail tails[2]; float trail; };

layout(binding = 0) uniform Constants {
    float first;
    vec3 aligned;
    float array[2];
    float afterArray;
    vec2 pair;
    mat3 matrix;
    float afterMatrix;
    Tail tail;
    float afterStruct;
    Nest nests[2];
    bvec2 flags;
} u;
layout(binding = 1) buffer Outputs { uint pick; vec4 r[4]; Nest copy; };

void main() {
    uint k = pick & 1u;
    r[0] = vec4(u.first, u.aligned);
    r[1] = vec4(u.array[k], u.afterArray, u.pair);
    r[2] = vec4(u.matrix[2].z, u.afterMatrix, u.tail.single, u.afterStruct);
    r[3] = vec4(u.nests[k].pair.y, u.nests[1].tails[k].single, u.nests[k].trail, u.flags.y);
    copy = u.nests[1u - k];
}
