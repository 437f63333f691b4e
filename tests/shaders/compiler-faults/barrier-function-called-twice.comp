// A function with barriers is inlined twice behind a varying return, so each copy needs constructs of its own.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint enabled, values[]; };
shared uint partial[8];

uint total(uint value) {
    uint own = gl_LocalInvocationIndex;
    partial[own] = value;
    barrier();
    for (uint span = 4u; span > 0u; span >>= 1) {
        if (own < span) partial[own] += partial[own + span];
        barrier();
    }
    uint sum = partial[0];
    barrier();
    return sum;
}

void main() {
    if (enabled == 0u) return;
    uint first = total(values[gl_LocalInvocationIndex] & 255u);
    values[gl_LocalInvocationIndex] = first + total(first + gl_LocalInvocationIndex);
}
