#version 450
// Outputs declared out of order, with gaps, spanning several locations, and read back after being written.
// @also glsl150 glsl410 essl300
layout(location = 5) in ivec3 cell;
layout(location = 0) in vec4 position;
layout(location = 2) in vec2 corners[2];
layout(location = 9) flat out ivec3 cellOut;
layout(location = 1) out float weights[2];
layout(location = 4) out mat3x2 frame;
layout(location = 0) out vec2 sum;
invariant gl_Position;

void main() {
    gl_Position = position;
    gl_Position.y += gl_Position.x;
    cellOut = cell;
    for (int k = 0; k < 2; k++)
        weights[k] = corners[k ^ (cell.x & 1)].y;
    frame = mat3x2(corners[0], corners[1], position.zw);
    sum = frame[2] + weights[1];
}
