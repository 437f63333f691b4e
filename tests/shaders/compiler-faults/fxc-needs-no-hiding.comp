// FXC gets these shifts and this deep loop right, so the snapshot has no `in_place_of` and no `break`.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Values { uvec2 values[16]; };

void main() {
    uvec2 given = values[gl_LocalInvocationIndex];
    uint bytes = (given.x & 0x01010101u) + (given.y & 0x03030303u);
    bytes += bytes >> 8;
    bytes += bytes >> 16;
    int reach = 1;
    uint total = 0u;
    for (int i = 0; i < 2; i++) {
        for (int x = -reach; x <= reach; x++) {
            for (int y = -reach; y <= reach; y++) total = total * 3u + (given.x >> i + x + y + 2 & 1u);
        }
    }
    values[gl_LocalInvocationIndex] = uvec2(bytes & 255u, total);
}
