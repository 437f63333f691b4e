#version 450
// Point mode, with a point size, which ES has only by an extension.
// @flags: --patch-size 4 --allow point-size
// @targets vulkan glsl450 essl310 essl320 hlsl50 hlsl60
layout(triangles, point_mode) in;

void main() {
    gl_Position = vec4(gl_TessCoord, 1.0);
    gl_PointSize = 2.0;
}
