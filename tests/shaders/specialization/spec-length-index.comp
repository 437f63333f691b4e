// glslang takes an array whose length is an expression to have one element.
#version 450
layout(constant_id = 0) const int N = 4;
layout(binding = 0) buffer B { float x; };
shared float s[N * 2];
void main() { s[1] = x; x = s[1] * 2.0; }
