// DXC interpolates only an input that is named directly, and not one that an index picks.
// @targets glsl450 hlsl50 hlsl60
// @integers 0 2
#version 450
layout(set = 0, binding = 0) uniform Choice { int layer; } choice;
layout(location = 0) in vec4 tints[3];
layout(location = 0) out vec4 colour;

vec4 steadyTint(int layer) {
    return interpolateAtCentroid(tints[layer]);
}

void main() {
    colour = steadyTint(choice.layer);
}
