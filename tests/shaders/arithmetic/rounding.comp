#version 450
// Ties go to even, and truncation goes towards zero also beyond the range of an integer.
// @tolerance 0
// @input 0.0 f32  0.5 1.5 2.5 -2.5   -1.5 8388607.5 0.49999997 -3.5   3e9 -3e9 1e20 -1.99
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { vec4 v[16]; } src;
layout(binding = 1) buffer Outputs { vec4 r[16][6]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    vec4 v = src.v[i];
    // Adding a half hides the sign of a zero, which no target promises.
    dst.r[i][0] = roundEven(v) + 0.5;
    dst.r[i][1] = trunc(v) + 0.5;
    dst.r[i][2] = floor(v) + 0.5;
    dst.r[i][3] = ceil(v) + 0.5;
    dst.r[i][4] = fract(clamp(v, -4.0, 4.0));
    dst.r[i][5] = round(floor(clamp(v, -4.0, 4.0)) + vec4(0.25, 0.75, -0.25, -0.75)) + 0.5;
}
