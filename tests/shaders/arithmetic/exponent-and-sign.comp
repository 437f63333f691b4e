#version 450
// `sign` gives a float, `frexp` a signed mantissa and an integer exponent, and `modf` two parts with the same sign.
// `ldexp` is exact even where the power of two alone would overflow.
// @tolerance 0
// @input 0.0 f32  0 1 -8 -2.5
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { vec4 v[16]; } src;
layout(binding = 1) buffer Outputs { vec4 r[16][5]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    vec4 v = src.v[i];
    ivec2 exponent;
    vec2 mantissa = frexp(v.xy * 1000.0, exponent), whole, part = modf(v.zw, whole);
    int extreme = 128 - int(i & 1u);
    dst.r[i][0] = sign(v) / 2.0;
    dst.r[i][1] = vec4(mantissa, exponent);
    dst.r[i][2] = vec4(whole, part + 1.0);
    dst.r[i][3] = ldexp(v, ivec4(-3, 0, 20, i));
    dst.r[i][4] = vec4(ldexp(v.y * 0.125, extreme), ldexp(v.z * 1024.0, 2 - extreme), 0.0, 0.0);
}
