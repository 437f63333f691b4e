// For FXC, the second of two equal stores is parted from its jump.
// @targets hlsl50
// @input 0.0 u32 3 2
#version 450
layout(binding = 0) buffer Data { uint a, b; };
void main() {
    for (uint i = 0u; i < 4u; i++) {
        if (a == i) { b = 9u; break; }
        if (b == i) { b = 9u; break; }
    }
}
