// A private array that starts as zeros is no table, though it is assigned only one constant.
// @targets glsl450
// @flags: --zero-variables
// @skip all: the module leaves the array undefined on one path
#version 450
layout(set = 0, binding = 0) uniform Choice { int enabled; int index; };
layout(location = 0) out vec4 colour;

float weights[2];

void main() {
    if (enabled != 0) {
        weights = float[](0.25, 0.75);
    }
    colour = vec4(weights[index & 1]);
}
