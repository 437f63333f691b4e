// DXC merges the two interpolations, and then finds that it has no input.
// @targets hlsl50 hlsl60
#version 450
layout(set = 0, binding = 0) uniform Choice { int side; } choice;
layout(location = 0) in vec4 front;
layout(location = 1) in vec4 back;
layout(location = 0) out vec4 colour;

void main() {
    if (choice.side > 0) {
        colour = interpolateAtCentroid(front);
    } else {
        colour = interpolateAtCentroid(back);
    }
}
