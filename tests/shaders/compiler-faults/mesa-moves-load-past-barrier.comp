// Mesa moves a load down to its one use, past `barrier()`, where another invocation has already overwritten the element.
// @also glsl430
// @expect 0.0 u32 1263 1262 1261
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Results { uint results[64], last[64]; };
shared uint values[64];

void main() {
    uint index = gl_LocalInvocationIndex;
    values[index] = index + 200;
    barrier();
    uint opposite = values[63 - index];
    memoryBarrierShared();
    barrier();
    results[index] = opposite + 1000;
    values[index] = 0;
    barrier();
    last[index] = values[index ^ 32];
}
