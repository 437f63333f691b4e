// A storage buffer of HLSL is an array of bytes.
// @targets hlsl50
#version 450
layout(binding = 0) buffer Data { uint a, b; };
void main() {
    b = a;
}
