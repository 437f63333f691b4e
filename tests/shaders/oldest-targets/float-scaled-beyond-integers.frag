// A float that is scaled up on purpose leaves the exact range, also through a variable and a division.
// @targets glsl330 hlsl30
// @refuse hlsl30: integer-range
#version 450
layout(location = 0) out vec4 colour;

void main() {
    float large = floor(gl_FragCoord.x) / 0.00000001490116119384765625;
    colour = vec4((int(large) + int(gl_FragCoord.y)) & 15);
}
