#version 450
// Specialisation constants of each type, as an array's length and as a loop's bound.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @with compact glsl120 essl100 glsl330: --compact
layout(constant_id = 0) const int TAPS = 3;
layout(constant_id = 1) const uint MODE = 2u;
layout(constant_id = 2) const float GAIN = 1.5;
layout(constant_id = 3) const bool INVERT = true;
const int DOUBLED = TAPS * 2;
const bool ODD = (MODE & 1u) != 0u;
layout(location = 0) out vec4 color;

void main() {
    float taps[TAPS];
    for (int tap = 0; tap < TAPS; tap++) taps[tap] = gl_FragCoord.x * float(tap);
    color = vec4(taps[TAPS - 1] * GAIN, DOUBLED, ODD, INVERT ? MODE : 0u);
}
