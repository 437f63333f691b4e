// A barrier keeps FXC from moving a load only if it stands before the next store, in code that is not dead.
// @with bytecode hlsl50:
// @input 0.0 u32 1 2 3 0 0 0
// @expect 0.0 u32 10 20 30 2 1 3
#version 450
layout(constant_id = 0) const bool NEVER = false;
layout(binding = 0) buffer Data { uint a, b, c, old_b, old_a, old_c; };

void main() {
    uint first = a;
    a = 10u;
    uint second = b;
    b = 20u;
    old_b = second;
    old_a = first;

    uint third = c;
    if (NEVER) c = 0u;
    c = 30u;
    old_c = third;
}
