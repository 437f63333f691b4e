#version 450
// Carry, borrow and the high half of a product are exact for scalars and vectors.
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(set = 0, binding = 0, std430) readonly buffer Inputs { uvec4 v[16]; } src;
layout(set = 0, binding = 1, std430) buffer Outputs { uvec4 sums[16]; uvec4 products[16]; ivec4 signedProducts[16];
    } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    uint carry, borrow;
    uint sum = uaddCarry(v.x, v.y, carry);
    uint diff = usubBorrow(v.z, v.w, borrow);
    dst.sums[i] = uvec4(sum, carry, diff, borrow);
    uvec2 hi, lo;
    umulExtended(v.xy, v.zw, hi, lo);
    dst.products[i] = uvec4(hi, lo);
    ivec2 shi, slo;
    imulExtended(ivec2(v.xy), ivec2(v.wz), shi, slo);
    dst.signedProducts[i] = ivec4(shi, slo);
}
