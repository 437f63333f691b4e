// For FXC, a loop that never goes round is no loop.
// @targets hlsl50
// @input 0.0 u32 3
#version 450
layout(binding = 0) buffer Data { uint a, b; };
void main() {
    while (a > 1u) {
        b = 7u;
        break;
    }
}
