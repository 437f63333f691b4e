// For FXC, a barrier keeps a load before the store to the same place.
// @targets hlsl50
#version 450
layout(binding = 0) buffer Data { uint a, b; };
void main() {
    uint old = a;
    a = 1u;
    b = old;
}
