// An array of arrays gets one dimension.
// @targets essl300
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    float grid[2][3];
    grid[1][2] = v.x;
    o = vec4(grid[1][2]);
}
