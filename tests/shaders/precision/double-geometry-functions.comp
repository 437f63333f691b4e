// HLSL has these functions only in single precision, but they need no more than sums, products and quotients.
// @targets glsl450 hlsl50 hlsl60
#version 450
layout(local_size_x = 16) in;

layout(set = 0, binding = 0, std430) readonly buffer Inputs { vec4 a[16]; vec4 b[16]; } src;
layout(set = 0, binding = 1, std430) buffer Outputs { dvec4 v[16][4]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    dvec4 a = dvec4(src.a[i]), b = dvec4(src.b[i]);
    dmat2 m = dmat2(abs(a.x) + 9.0, 1.0, b.x * 0.125, abs(a.y) + 9.0);
    dst.v[i][0] = dvec4(cross(a.xyz, b.xyz), determinant(m));
    dst.v[i][1] = dvec4(inverse(m)[0], inverse(m)[1]);
    dst.v[i][2] = reflect(a, dvec4(0.6lf, 0.0lf, 0.8lf, 0.0lf));
    dst.v[i][3] = smoothstep(dvec4(-2.0), dvec4(3.0), b);
}
