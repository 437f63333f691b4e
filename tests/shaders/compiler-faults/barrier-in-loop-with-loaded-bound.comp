// FXC rejects a barrier in a loop whose bound comes from a buffer that is written.
// @targets hlsl50
// @with bytecode hlsl50:
// @input 0.0 u32 5
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Values { uint rounds; uint values[]; };
shared uint ring[32];

void main() {
    uint lane = gl_LocalInvocationID.x, value = values[lane];
    for (uint round = 0u; round < (rounds & 7u); round++) {
        ring[lane] = value;
        barrier();
        value += ring[(lane + 1u) & 31u];
        barrier();
    }
    values[lane] = value;
}
