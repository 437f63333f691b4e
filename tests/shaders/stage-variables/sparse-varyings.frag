#version 450
// Inputs declared out of order, with gaps and one unused, and outputs that skip a location and form an array.
// @also glsl150 glsl410 essl300
// @skip webgl2: WebGL does not draw to a target that the shader leaves out
layout(location = 9) flat in ivec3 cell;
layout(location = 1) in float weights[2];
layout(location = 7) in vec4 unused;
layout(location = 4) in mat3x2 frame;
layout(location = 3) out ivec2 ids;
layout(location = 0) out vec4 colors[2];

void main() {
    ids = cell.zx;
    colors[0] = vec4(frame[0], frame[2]);
    colors[1] = vec4(frame[cell.y & 1], weights[0], weights[cell.x & 1]);
}
