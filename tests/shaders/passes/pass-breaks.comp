// For FXC, a loop with a store before its first exit gets an exit at its head.
// @targets hlsl50
// @input 0.0 u32 1 2
#version 450
layout(binding = 0) buffer Data { uint a, b; };
void main() {
    for (;;) {
        a++;
        if (a > 4u) break;
        if (b > 4u) break;
    }
}
