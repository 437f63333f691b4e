// A product divides exactly by its factor. The colour is (3, 5, 28, 0).
// @targets glsl110 glsl120 essl100 hlsl30
// @input 0.0 i32 28 5 41
// @tolerance 0
#version 450
layout(set = 0, binding = 0) uniform Grid { int cell; int columns; int scale; } grid;
layout(location = 0) out vec4 colour;

void main() {
    int scaled = grid.scale * grid.cell;
    colour = vec4(grid.cell % grid.columns, grid.cell / grid.columns, scaled / grid.scale, scaled % grid.scale);
}
