#version 450
// A name is kept where it is legal, and changed as little as possible where it is not.
// @targets essl310 hlsl50
layout(binding = 0) buffer Data { float line; float lerp; float Technique; float legal; };

void main() {
    float float4 = mix(line, lerp, 0.25);
    float frac = fract(Technique);
    legal = float4 + frac;
}
