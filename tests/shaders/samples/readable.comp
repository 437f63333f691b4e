#version 450
// What needs no copy, cast or second declaration: a struct in a buffer and in a local, a barrier with its memory
// barrier, inout arguments, a counter that outlives its loop, and a float from a condition.
// @targets glsl450 hlsl60
// @optimize
layout(local_size_x = 4) in;
struct Range { float low, high; };
layout(binding = 0) buffer Data { Range ranges[4]; vec4 results[4]; };
shared float widths[4];

void order(inout float low, inout float high) {
    float least = min(low, high);
    high = max(low, high);
    low = least;
}

void accumulate(inout float sum, float term) {
    sum += 1.0;
    sum *= term;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    Range range = ranges[lane];
    float low = range.low, high = range.high;
    order(low, high);
    order(high, high);
    accumulate(low, low);
    widths[lane] = high - low;
    memoryBarrierShared();
    barrier();
    int first;
    for (first = 0; first < 4; first++) {
        if (widths[first] > high) break;
    }
    results[lane] = vec4(low, high, first, float(low < high));
}
