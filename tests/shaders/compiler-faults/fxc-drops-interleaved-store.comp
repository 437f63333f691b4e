// The stores of a row-major matrix alternate between its rows, and FXC loses one if the buffer is read afterwards.
// @targets hlsl60
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 16) in;
struct Item { mat4x2 matrix; vec4 given; };
layout(binding = 0, row_major) buffer Items { Item items[16]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    float x = float(i);
    items[i].matrix = mat4x2(x, x * 2.0, x * 3.0, x * 5.0, x * 7.0, x * 9.0, x * 11.0, x * 13.0);
    items[i].given.x = items[i].matrix[0][1] + items[i].matrix[i & 3u][0];
}
