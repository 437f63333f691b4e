// FXC makes one `swapc` of the copies on the two sides of the first `break`, and then puts its lanes in the wrong order.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer Values { uvec4 values[16]; };

void main() {
    uvec4 given = values[gl_LocalInvocationIndex] * 2654435761u;
    uint a = 0u, b = 0u, c = 0u, d = 0u;
    uint second = given.x * 77u, fourth = given.x * 91u;
    do {
        uint e = 0u, f = 0u, g = 0u, h = 0u;
        [[dont_flatten]] if ((given.w & 4096u) != 0u) {
            uint first = given.y ^ given.y >> 15u, third = given.x * 13u + first;
            if ((first & 256u) == 0u) {
                a = first;  b = second;  c = third;  d = fourth;
                break;
            }
            e = first;  f = second;  g = third;  h = fourth;
        } else {
            uint mixed = given.z ^ given.z >> 15u;
            if (mixed * 77777u < 0x40000000u) break;
            e = mixed;  g = given.z * 499u;
        }
        a = (e ^ h) * 12345u;  b = f;  c = g;  d = h;
    } while (false);
    values[gl_LocalInvocationIndex].x = ((a * 8191u + b) * 8191u + c) * 8191u + d;
}
