// FXC takes `results`, `computed`, `reused`, `high` and `summed` to be constants, and keeps too many bits in `fields` and `nested`.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Results { ivec4 results[16], fields[16], computed[16]; uvec4 nested[16], reused[16]; ivec2 high[16]; uint summed[16]; };

uint high_part(uint flags) { return flags / 256u; }

void main() {
    uint id = gl_LocalInvocationIndex * 2731u;
    ivec2 pair = ivec2(id, id >> 1) & 9;
    results[gl_LocalInvocationIndex] = ivec4((id & 9u) / 4u, (pair.y >> 2) + pair.x, high_part(id & 0x8001u), (id > 5000u ? 17u : 0u) / 4u);
    int count = int(gl_LocalInvocationIndex);
    uint low = id & ((1u << count) - 1u);
    fields[count] = ivec4(low >> 2, low / 8u, low >> (id & 3u), bitfieldExtract(id, 3, count) >> 2);
    int width = (count & 15) + 1;
    nested[count] = bitfieldExtract(bitfieldExtract(uvec4(id, ~id, id * id, -id) * 739982445u, 15, width), 15, width);
    nested[count].w += bitfieldExtract(id * 739982445u, 8, width) >> (id & 3u);
    uint mask = 8u;
    mask += 1u;
    computed[count] = ivec4((id & mask) / 4u, ((id & 9u) | (count & 1u)) / 4u, min(id & 9u, 100u) >> 2, uint(float(id & 9u)) / 4u);
    uint flags = id & 9u;
    reused[count] = uvec4(flags + (clamp(flags, 0u, 100u) >> 2), flags + ((flags ^ 1u) >> 2), flags + (flags + 2u) / 4u, flags + (flags % 16u >> 2));
    high[count] = ivec2(int(id << 16) & 0x90000, int(flags) << 16) / 0x40000 + ivec2(int(id * id) & 0x11000000) / 0x8000000;
    uint given = summed[count] * 2654435761u, sparse = given & 9u;
    summed[count] = sparse + (sparse + (given >> 20 & 2u) >> 2);
}
