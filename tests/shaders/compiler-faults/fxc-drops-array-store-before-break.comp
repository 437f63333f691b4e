// FXC drops a store to an array before the first `break` of a loop.
// @targets hlsl60
// @with bytecode hlsl50:
// @input 0.0 u32 1 2 0
// @expect 0.0 u32 1 2 5
#version 450
layout(binding = 0) buffer Data { uint seed; uint at; uint result; };
void main() {
    uint state = seed;
    uint slots[4] = uint[](state, state + 1u, state + 2u, state + 3u);
    for (;;) {
        state = state * 739982445u + 1u;
        if (state < 0x80000000u) {
            slots[at & 3u] = 5u;
            break;
        }
        if ((state & 7u) == 0u) break;
    }
    result = slots[at & 3u];
}
