// An exchange on an image of floats keeps the bits.
// @targets glsl450 hlsl50 hlsl60
#version 450
layout(local_size_x = 4, local_size_y = 4) in;

layout(set = 0, binding = 0, r32f) uniform image2D heights;
layout(set = 0, binding = 1, std430) buffer Values { float v[16]; } values;

void main() {
    uint i = gl_LocalInvocationIndex;
    values.v[i] = imageAtomicExchange(heights, ivec2(gl_LocalInvocationID.xy), values.v[i]);
}
