// FXC takes the element that a search finds from the loop's first trip.
// @targets hlsl50
// @with bytecode hlsl50:
// @optimize
// @input 0.0 u32 6
// @input 0.1 u32 1 0 0 0 5 0 0 0 9 0 0 0
// @expect 0.0 u32 6 9 7 9
#version 450
layout(binding = 0) buffer Data { uint least, results[3]; };
layout(binding = 1) uniform Given { uvec4 steps[3]; };
const uint sizes[4] = uint[](2u, 4u, 7u, 8u);

uint step_at(uint index) { return steps[index].x; }

void main() {
    uint limit = least, found;
    for (uint i = 0u;; i++) {
        found = steps[i].x;
        if (found > limit) break;
    }
    uint size, i = 0u;
    do size = sizes[i++]; while (size < limit && i < 4u);
    uint called;
    for (uint j = 0u;; j++) {
        called = step_at(j);
        if (called > limit) break;
    }
    results = uint[](found, size, called);
}
