// FXC merges two comparisons of one number although only one of them is signed.
// @targets hlsl60
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Values { uvec4 values[16]; };

void main() {
    uvec4 given = values[gl_LocalInvocationIndex];
    uint x = given.x & 0x8000003fu, y = given.y, z = given.z;
    values[gl_LocalInvocationIndex].x = x >= 30u || int(x) <= -7 ? 81u : 46u;
    values[gl_LocalInvocationIndex].y = y > z || int(y) > int(z) ? 81u : 46u;
    values[gl_LocalInvocationIndex].z = given.w < 1723543093u && int(given.w) <= 95 ? 81u : 46u;
    uint picked = y < 0x40000000u ? 0x80000001u : y;
    values[gl_LocalInvocationIndex].w = picked >= 3760722538u || int(picked) < findMSB(z) ? 81u : 46u;
}
