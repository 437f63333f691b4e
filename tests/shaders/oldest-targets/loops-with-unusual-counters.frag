// The trips are right if a counter steps away from its limit, starts at a float just below 1, or doubles a product.
// @targets essl100 hlsl30
// @tolerance 0
// @optimize
#version 450
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(0.0);
    for (int i = 0; i >= 0; i++) {
        colour.x += 1.0;
        if (colour.x > 300.0 + gl_FragCoord.x) break;
    }
    int start = int(clamp(gl_FragCoord.x, 0.9999999, 4.0));
    do {
        colour.y += 1.0;
        start++;
    } while (start < 8);
    int frequency = 1;
    for (int octave = 0; octave < 5; octave++) {
        colour.z += float(frequency);
        frequency *= 2;
    }
}
