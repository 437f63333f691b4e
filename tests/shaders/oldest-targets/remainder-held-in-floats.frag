// Remainders and quotients are exact where integers are held in floats.
// @targets glsl110 glsl120 essl100 hlsl30
// @tolerance 0
#version 450
layout(location = 0) out vec4 o;

void main() {
    vec2 v = floor(gl_FragCoord.xy);
    int n = (int(v.x) & 7) * 7, d = int(v.y) + 41;
    o = vec4(n % 5, d * n / d, 0.0, 1.0);
}
