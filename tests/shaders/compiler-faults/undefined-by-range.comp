// Indices, divisors and loops that a compiler finds undefined by their ranges, where no invocation gets.
// @targets vulkan glsl430 hlsl50 hlsl60
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint values[]; };
shared uint tile[8];

void main() {
    uint own = gl_LocalInvocationIndex, x = values[own];
    uint table[2] = uint[](0u, 5u);
    tile[own] = x;
    barrier();
    if (x * x == 2u) {
        x += tile[table[1] * 2u] + tile[own + 8u] + tile[x | 8u];
        x += x / gl_LocalInvocationID.y + x / (x - x) + x % (x ^ x) + x / min(x, 0u) + x / (x >> 31u >> 1u);
    }
    if (x * x == 3u) for (uint i = 3u; i >= 0u; i--) x += values[i & 7u];
    if (x * x == 6u) for (uint i = 0u; i != 5u; i += 2u) x += i;
    values[own] = x + tile[7u - own];
}
