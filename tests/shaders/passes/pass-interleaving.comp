// For FXC, a barrier breaks up stores that alternate between runs of words.
// @targets hlsl50
#version 450
layout(binding = 0) buffer Data { uint a[8], b[8]; };
void main() {
    uint x = a[7];
    a[0] = x; b[0] = x;
    a[1] = x; b[1] = x;
    a[2] = x; b[2] = x;
    a[3] = x; b[3] = x;
}
