#version 450
// HLSL's versions of these functions narrow a double to a float, which loses the digits that are compared here.
// @refuse essl310: unsupported (ES has no doubles)
// @tolerance 1e-6
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { dvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { dvec4 r[16][3]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    dvec4 v = src.v[i];
    dvec4 whole = dvec4(ivec4(v * 100.0lf));
    dvec4 nudged = whole + dvec4(-1e-9lf, 1e-9lf, -1e-9lf, 1e-9lf);
    dst.r[i][0] = dvec4(floor(nudged.x), ceil(nudged.y), trunc(nudged.zw)) + 0.25lf;
    dst.r[i][1] = dvec4(fract(v.x), sqrt(abs(v.y)), inversesqrt(abs(v.z)), length(v));
    dst.r[i][2] = dvec4(mod(v.x, 0.75lf), mix(v.x, v.y, v.z), isinf(v.x * 1e100lf), isnan(v.y));
}
