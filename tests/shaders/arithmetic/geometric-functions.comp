#version 450
// The geometric and interpolating functions of GLSL.std.450, on vectors and on scalars, which HLSL lacks for some.
// @tolerance 1e-4
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { vec4 v[16]; } src;
layout(binding = 1) buffer Outputs { vec4 r[16][9]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    vec4 v = src.v[i];
    vec4 w = src.v[15u - i];
    vec3 normal = normalize(w.xyz), incident = normalize(v.xyz);
    dst.r[i][0] = vec4(cross(v.xyz, w.xyz), dot(v, w));
    dst.r[i][1] = vec4(length(v), length(v.x), distance(v.xy, w.xy), distance(v.z, w.z));
    dst.r[i][2] = vec4(reflect(v.xyz, normal), reflect(v.w, sign(w.w)));
    dst.r[i][3] = vec4(refract(incident, normal, 1.25), refract(v.w * 0.25, sign(w.w), 0.5));
    dst.r[i][4] = vec4(faceforward(v.xyz, w.xyz, v.zxy), faceforward(v.x, w.x, v.y));
    dst.r[i][5] = vec4(normalize(v.x), mix(v.xy, w.xy, v.zw), fma(v.x, v.y, v.z));
    dst.r[i][6] = vec4(step(v.xy, w.xy), smoothstep(vec2(-2.0), abs(w.zw), v.zw));
    dst.r[i][7] = vec4(min(v.x, w.x), max(v.y, w.y), clamp(v.zw, -1.0, abs(w.z)));
    dst.r[i][8] = vec4(mod(v.xy, 0.75 + 1.0 / 512.0), mod(v.zw, vec2(-1.25 - 1.0 / 512.0)));
}
