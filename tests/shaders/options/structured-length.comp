// `GetDimensions` gives the length of a structured buffer as a `uint`.
// @targets hlsl50 hlsl60
// @flags: --structured-buffers
#version 450
layout(binding = 0) buffer B { uint a[]; };
void main() { a[0] = a.length(); }
