#version 450
// Doubles as attributes and varyings, which span two locations.
// @targets vulkan glsl410 glsl450 hlsl50
// @skip all: the harness has only 32-bit inputs and outputs
layout(location = 0) in dvec4 position;
layout(location = 0) flat out dvec3 place;
layout(location = 2) out float weight;

void main() {
    gl_Position = vec4(position);
    place = position.xyz;
    weight = float(position.w);
}
