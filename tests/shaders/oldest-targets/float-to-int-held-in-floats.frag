// A sum that is converted to an integer is whole, though FXC would take the fraction from its first term.
// @targets glsl110 glsl120 essl100 hlsl30
// @tolerance 0
#version 450
layout(location = 0) in float x;
layout(location = 0) out vec4 colour;

void main() {
    int band = int(x * 4.0 + 4.0);
    colour = vec4(float(band), 0.0, 0.0, 1.0);
}
