// FXC rejects a barrier in a loop that follows a return which may differ between invocations.
// @targets hlsl50
// @with bytecode hlsl50:
// @input 0.1 u32 64
// @workgroups 3 1 1
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Values { float values[]; };
layout(binding = 1) uniform Counts { uint count; };
shared float tile[32];

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id >= count) return;
    float sum = 0.0;
    for (uint first = 0u; first < count; first += 32u) {
        tile[gl_LocalInvocationID.x] = float(first + gl_LocalInvocationID.x);
        barrier();
        for (uint k = 0u; k < 32u; k++) sum += tile[k];
        barrier();
    }
    values[id] = sum;
}
