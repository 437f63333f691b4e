#version 450
// Variables that are read before they are assigned start at zero, and an array of arrays gets one dimension.
// @targets
// @with zeroed glsl430: --zero-variables --flatten-arrays
// @skip reference: the module reads undefined values
// @input 0.0 i32 1 9 9 9
// @expect 0.0 i32 1 0 0 5
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { int index, results[3]; };
int total;

void main() {
    int grid[2][3];
    grid[index][2] = 5;
    results = int[](total, grid[0][index], grid[1][2]);
}
