#version 450
// Doubles keep all their digits in arithmetic, literals, comparisons and buffers, and split low word first.
// @refuse essl310: unsupported (ES has no doubles)
// @tolerance 1e-7
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { dvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { dvec4 r[16][4]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    dvec4 v = src.v[i];
    dst.r[i][0] = dvec4(v.x + v.y, v.x * 0.1lf, v.z / 3.0lf, fma(v.x, v.y, v.z));
    dst.r[i][1] = dvec4(abs(v.x), sign(v.y), clamp(v.z, -1.0lf, 1.0lf),
        v.x + 1e-12lf > v.x ? 1.2345678901234567e300lf : 0.0lf);
    dst.r[i][2] = dvec4(unpackDouble2x32(v.x), packDouble2x32(uvec2(i, 0x3ff00000u)), float(v.w));
    dst.r[i][3] = dvec4(dmat2(v) * v.xy, dot(v, v), int(v.x * 1000.0lf));
}
