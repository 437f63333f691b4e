// An attribute is not interpolated, so it is not rounded: adding a half would move an odd number above 2^23.
// @targets glsl120 essl100 hlsl30
// @integers 8388609 8388609
// @tolerance 0
#version 450
layout(location = 0) in int id;
layout(location = 0) out float remainder;

void main() {
    remainder = float(id - 8388608);
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
