// In shader model 3, a shader with a loop has no dot product of two lanes.
// @targets hlsl30
#version 450
layout(binding = 0) uniform Given { mat2 turn; mat3x2 wide; mat2x3 tall; float eta; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 colour;

void main() {
    vec2 p = v.xy;
    for (int i = 0; i < 3; i++) {
        p = turn * p * 0.25;
    }
    vec2 normal = normalize(v.zw);
    colour = vec4(reflect(p, normal), refract(normalize(v.xy), normal, eta));
    colour.xyz += p * wide + (tall * turn)[1];
    colour.w += length(p) + distance(p, v.zw) + dot(p, v.zw) + float(any(greaterThan(v.xy, v.zw)));
}
