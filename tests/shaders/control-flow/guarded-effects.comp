#version 450
// An effect behind `&&`, `||` or `?:` happens only when its guard allows, although HLSL before 2021
// evaluates both sides.
// @optimize
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { uvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { uvec4 r[16]; } dst;
layout(binding = 2) buffer Counters { uint counters[16]; };

uint trace = 0u;
bool mark(uint digit, bool answer) { trace = trace * 10u + digit; return answer; }

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    bvec4 odd = notEqual(v & 1u, uvec4(0u));
    bool all3 = odd.x && mark(1u, odd.y) && mark(2u, odd.z);
    bool any3 = odd.y || mark(3u, odd.z) || (odd.w && atomicAdd(counters[i], 1u) > 9u);
    uint n = 0u;
    bool picked = odd.w ? mark(4u, odd.x) : n++ == 0u;
    dst.r[i] = uvec4(all3, any3, picked, trace * 10u + n);
}
