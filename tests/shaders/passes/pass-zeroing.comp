// On request, a variable that may be read first starts at zero.
// @targets glsl450
// @flags: --zero-variables
// @input 0.0 u32 3 0
#version 450
layout(binding = 0) buffer Data { uint a, b; };
void main() {
    uint x;
    if (a > 1u) x = a;
    if (a > 2u) b = x;
}
