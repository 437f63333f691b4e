#version 450
// FXC moves a load down to its first use, past a store to the same place: directly, in a loop, and around a call.
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 4) in;
layout(binding = 0) buffer Cells { uvec4 cells[]; };
layout(binding = 1) buffer Results { uvec4 results[]; };

uint kept;

void clear(uint i) { cells[i].z = 0u; }
void keep(uint i) { kept = cells[i].w; }
uint take(uint i) {
    uint old = cells[i].y;
    cells[i].y = 1u;
    return old;
}

void main() {
    uint i = gl_LocalInvocationIndex;
    uint first = cells[i].x;
    cells[i].x = 7u;
    results[i].x = first;

    results[i].y = take(i);

    uint third = cells[i].z;
    clear(i);
    results[i].z = third;

    keep(i);
    cells[i].w = 3u;
    results[i].w = kept;

    uint sum = 0u;
    for (uint k = 1u; k < 3u; k++) {
        sum += cells[4u * k + i].x;
        cells[4u * k + i].x = 0u;
    }
    results[4u + i].x = sum;
}
