// FXC fails on an array of each control point that is indexed at run time.
// @targets hlsl50
// @flags: --patch-size 3
#version 450
layout(triangles, equal_spacing, ccw) in;
layout(set = 0, binding = 0) uniform Choice { int pick; } choice;
layout(location = 0) in vec2 charts[][4];
layout(location = 4) patch in float lifts[4];

void main() {
    int k = choice.pick & 3;
    vec2 at = gl_TessCoord.x * charts[0][k] + gl_TessCoord.y * charts[1][k] + gl_TessCoord.z * charts[2][k];
    gl_Position = vec4(at, lifts[k], 1.0);
}
