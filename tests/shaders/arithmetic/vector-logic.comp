#version 450
// Vector comparisons give a result for each lane, and selects and logic on them go lane by lane.
// @optimize
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { ivec4 v[16]; } src;
layout(binding = 1) buffer Outputs { ivec4 r[16][4]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    ivec4 v = src.v[i];
    ivec4 a = v & 1, b = (v >> 1) & 1;
    bvec4 same = equal(a, b), less = lessThan(v, v.yzwx);
    dst.r[i][0] = ivec4(same) + 2 * ivec4(not(less)) + 4 * ivec4(notEqual(same, less));
    dst.r[i][1] = ivec4(a.xy == b.xy, a.xyz != b.xyz, any(same.zw), all(less.xy));
    dst.r[i][2] = mix(v, ~v, less) + ivec4(mix(same, less, bvec4(a)));
    dst.r[i][3] = ivec4(mix(vec3(a), vec3(7.0, 8.0, 9.0), same.xyz), (less.x ? v.xy : v.zw).y);
}
