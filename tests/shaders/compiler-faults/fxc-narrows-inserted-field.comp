// FXC drops the top bit of each widest field, and clears the lane that is shifted by 33 & 31.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Values { uvec4 values[16]; };

void main() {
    int own = int(gl_LocalInvocationIndex);
    uvec4 given = values[own];
    uint field = given.x | 0x80055555u;
    int place = int(given.y >> 9 & 15u), width = (own & 15) + 2;
    values[own].x = bitfieldInsert(0x80000000u, field, place, width);
    values[own].y = (given.z & 0x80000000u) | ((field & ((1u << width) - 1u)) << place);
    values[own].z = 0x1000000u | (field >> (31 - ((own & 1) + 16)) << (given.w >> 9 & 7u));
    uvec2 shifted = given.xy << (uvec2(33u, given.z) & 31u);
    values[own].w = shifted.x * 8191u + shifted.y;
}
