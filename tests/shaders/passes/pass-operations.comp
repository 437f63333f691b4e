// An operation that the target lacks is built from others.
// @targets glsl450
// @input 0.0 i32 17 5
#version 450
layout(binding = 0) buffer Data { int a, b; };
void main() {
    a %= b;
}
