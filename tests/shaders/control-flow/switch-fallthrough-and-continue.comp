#version 450
// Fall-through runs the following cases in order, including a default in the middle, and continue skips the
// rest of the iteration.
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(set = 0, binding = 0, std430) readonly buffer Inputs { uvec4 v[16]; } src;
layout(set = 0, binding = 1, std430) buffer Outputs { uvec4 r[16]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    uvec4 acc = uvec4(1u);
    for (uint k = 0u; k < 8u; ++k) {
        switch ((v.x >> (3u * k)) & 7u) {
        case 5u: acc.x = acc.x * 3u + k;
        case 1u: acc.y ^= acc.x; if (((v.y >> k) & 1u) != 0u) break;
        default: acc.z += acc.y;
        case 2u: acc.x += 7u; if (((v.z >> k) & 1u) != 0u) continue; break;
        case 3u: continue;
        }
        acc.w = acc.w * 5u + acc.z;
    }
    dst.r[i] = acc;
}
