#version 450
// Arrays of arrays in a block, a table, a local and a parameter, before GLSL 4.30 and ES 3.10 have them.
// @targets vulkan glsl130 glsl150 glsl330 glsl410 essl300
// @also glsl120 essl100 glsl430
// @optimize
// @with core glsl330 glsl400: --no-extensions
// @with flattened vulkan glsl450: --flatten-arrays
layout(binding = 0) uniform Grid { vec4 cells[2][3]; };
layout(location = 0) out vec4 color;
const float KERNEL[3][2] = float[][](float[](1.0, 2.0), float[](3.0, 4.0), float[](5.0, 6.0));

vec4 sum(vec4 row[3]) {
    return row[0] + row[1] + row[2];
}

void main() {
    int row = int(gl_FragCoord.y) / 4, column = int(gl_FragCoord.x) / 3;
    vec4 local[2][3] = cells;
    local[row][column] *= KERNEL[column][row];
    local[1 - row] = local[row];
    color = sum(local[0]) + cells[row][column] + sum(cells[row]);
}
