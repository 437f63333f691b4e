// The result of `||` shares a variable with the phi of a later loop, which starts from it.
// @targets glsl450 hlsl50
// @passes --ssa-rewrite --eliminate-dead-code-aggressive
// @input 0.0 u32 3 5 0
// @expect 0.0 u32 3 5 1
#version 450
layout(binding = 0) buffer Data { uint count, other, result; };

void main() {
    bool is_on = count > 7u || other > 2u;
    switch (count) {
    case 0u:
        break;
    case 3u:
        for (uint i = 0u; i < count; i++) is_on = is_on ? other > i : other == i;
    case 1u:
        other = 5u;
    }
    result = uint(is_on);
}
