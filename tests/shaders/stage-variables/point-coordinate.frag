// Before the core profile, OpenGL gives a point coordinates only if the host enables sprites.
// @targets glsl120 glsl330 hlsl50
// @refuse hlsl50: point-coord
// @skip all: the harness draws triangles
#version 450
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(gl_PointCoord, 0.0, 1.0);
}
