// HLSL has these functions only in single precision.
// @targets glsl450 hlsl50 hlsl60
#version 450
layout(local_size_x = 16) in;

layout(set = 0, binding = 0, std430) readonly buffer Inputs { vec4 v[16]; } src;
layout(set = 0, binding = 1, std430) buffer Outputs { dvec4 parts[16]; dvec4 rest[16]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    dvec4 v = dvec4(src.v[i]) * 3.0lf;
    double whole;
    int exponent;
    double fraction = modf(v.x, whole);
    double significand = frexp(v.y, exponent);
    dst.parts[i] = dvec4(fraction, whole, significand, exponent);
    dst.rest[i] = dvec4(ldexp(v.z, int(i) - 8), refract(dvec3(0.6lf, -0.8lf, 0.0lf), dvec3(0.0, 1.0, 0.0), 0.05lf * i));
}
