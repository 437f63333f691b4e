#version 450
// The trigonometric and exponential functions of GLSL.std.450, each inside its domain.
// @tolerance 1e-3
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { vec4 v[16]; } src;
layout(binding = 1) buffer Outputs { vec4 r[16][6]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    vec4 v = src.v[i];
    vec4 unit = v * 0.24, positive = abs(v);
    dst.r[i][0] = vec4(sin(v.x), cos(v.y), tan(unit.z), radians(v.w));
    dst.r[i][1] = vec4(asin(unit.x), acos(unit.y), atan(v.z), degrees(v.w));
    dst.r[i][2] = vec4(sinh(v.x), cosh(v.y), tanh(v.z), atan(v.w, v.x));
    dst.r[i][3] = vec4(asinh(v.xy), acosh(positive.z + 1.0), atanh(unit.w));
    dst.r[i][4] = vec4(exp(v.x), exp2(v.y), log(positive.z), log2(positive.w));
    dst.r[i][5] = vec4(pow(positive.xy, v.zw), sqrt(positive.z), inversesqrt(positive.w));
}
