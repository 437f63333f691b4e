// A pointer parameter gets its direction.
// @targets glsl450
#version 450
layout(binding = 0) buffer Data { uint a; };
void twice(uint x, out uint y) {
    y = x * 2u;
}
void main() {
    twice(a, a);
}
