// A branch and a phi become `&&` again.
// @targets glsl450
#version 450
layout(binding = 0) buffer Data { uint a, b; };
void main() {
    b = uint(a > 1u && b > 2u);
}
