// FXC takes each of these variables to keep its first value.
// @targets hlsl50
// @with bytecode hlsl50:
// @input 0.0 u32 3 1 0 1
// @expect 0.0 u32 3 1 0 1 0 0 0 0 0 0 0 0
#version 450
layout(binding = 0) buffer Data { uint count, given[3], results[8]; };

uint budget = 6u;

void spend(uint at) {
    if (!(given[at] > 0u && at < 5u)) budget = 0u;
}

void clear(out uint result) { result = 0u; }

void clear_through(out uint result) { clear(result); }

void main() {
    bool is_whole = true;
    uint kept = 6u, copied = 2u, shifted = 4u, given_back = 3u, passed_on = 5u;
    float light = 1.0;
    for (uint i = 0u; i < count; i++) {
        bool is_set = given[i] > 0u;
        is_whole = is_set && is_whole;
        kept = is_set ? kept : 0u;
        if (!(is_set && i < 5u)) light = 0.0;
        if (!(is_set && i < 6u)) shifted = uint(i > 7u) >> 1u;
        if (!(is_set && i < 7u)) clear(given_back);
        if (!(is_set && i < 8u)) clear_through(passed_on);
        uint next = 0u;
        if (is_set) next = copied;
        copied = next;
        spend(i);
    }
    results = uint[](uint(is_whole), kept, uint(light), copied, budget, shifted, given_back, passed_on);
}
