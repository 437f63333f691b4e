// For DXC, a signed shift that a divisor depends on is unsigned.
// @targets hlsl60
// @input 0.0 i32 -1000 28
#version 450
layout(binding = 0) buffer Data { int a, b; };
void main() {
    a /= int(0x80000000u) >> b;
}
