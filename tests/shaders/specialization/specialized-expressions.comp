#version 450
// Lengths and constants that are computed from specialisation constants, by selection, modulo and vector operations.
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 4) in;
layout(constant_id = 0) const int A = 7;
layout(constant_id = 1) const int B = 2;
layout(constant_id = 2) const bool C = true;
const ivec2 W = ivec2(A, B) * 3;
const bvec2 Z = bvec2(W);
layout(binding = 0) buffer Outputs { ivec4 r[4]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    int chosen[C ? A : B], rest[A % 4], lane[W.y];
    chosen[i] = 1;
    rest[i % 3u] = 2;
    lane[i] = 3;
    r[i] = ivec4(chosen[i] + chosen.length(), rest[i % 3u] + rest.length(), lane[i] + lane.length(), int(Z[i & 1u]));
}
