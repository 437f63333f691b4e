// FXC also makes a wrong `swapc` of copies to the lanes of a vector, and with another `if` between the two sides.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer Values { uvec4 values[16]; };

void main() {
    uvec4 given = values[gl_LocalInvocationIndex] * 2654435761u, result = uvec4(0);
    uint second = given.x * 77u, fourth = given.x * 91u;
    do {
        uint e = 0u, f = 0u, g = 0u, h = 0u;
        [[dont_flatten]] if ((given.w & 4096u) != 0u) {
            uint first = given.y ^ given.y >> 15u, third = given.x * 13u + first;
            if ((first & 256u) == 0u) {
                result.x = first;  result.y = second;  result.z = third;  result.w = fourth;
                break;
            }
            if (given.y == 5u) given.z++;
            e = first;  f = second;  g = third;  h = fourth;
        } else {
            uint mixed = given.z ^ given.z >> 15u;
            if (mixed * 77777u < 0x40000000u) break;
            e = mixed;  g = given.z * 499u;
        }
        result.x = (e ^ h) * 12345u;  result.y = f;  result.z = g;  result.w = h;
    } while (false);
    values[gl_LocalInvocationIndex].x = ((result.x * 8191u + result.y) * 8191u + result.z) * 8191u + result.w;
}
