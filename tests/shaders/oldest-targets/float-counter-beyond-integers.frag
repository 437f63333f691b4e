// A loop that a float counts makes a sum leave the exact range, whatever the inputs are.
// @targets glsl330 hlsl30
// @refuse hlsl30: integer-range
#version 450
layout(location = 0) out vec4 colour;

void main() {
    int sum = int(gl_FragCoord.x) & 1;
    for (float t = 0.0; t < 3000.0; t += 1.0) sum += 8001;
    colour = vec4(sum & 255);
}
