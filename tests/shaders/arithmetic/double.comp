#version 450
// A type that a target lacks is refused, with the instruction that needs it.
// @targets glsl450 essl310 hlsl50
// @refuse essl310: unsupported (ES has no doubles)
layout(binding = 0) buffer Data { double value; };

void main() {
    value = value * 0.1lf + 1.0lf;
}
