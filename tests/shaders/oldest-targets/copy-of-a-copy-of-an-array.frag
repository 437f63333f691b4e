// Mesa sees a copy of a whole array in assignments to its elements, and takes a second copy from the changed original.
// @targets glsl110 essl100
// @passes --ssa-rewrite --eliminate-dead-code-aggressive
// @input 0.0 i32 1 2
#version 450
layout(binding = 0) uniform Given { int first, second; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

void main() {
    float original[3] = float[](2.0, 3.0, 5.0);
    original[first] = v.x;
    float copy[3] = original;
    original[0] = original[second] + 7.0;
    float again[3] = copy;
    again[second] = original[first];
    o = vec4(again[0], again[1], again[2], original[0]);
}
