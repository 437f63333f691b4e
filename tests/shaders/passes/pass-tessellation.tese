// A domain shader declares the number of its control points.
// @targets hlsl50
// @flags: --patch-size 3
#version 450
layout(triangles, equal_spacing, ccw) in;
layout(location = 0) in vec4 v[];
out gl_PerVertex { vec4 gl_Position; };
void main() {
    gl_Position = v[0] * gl_TessCoord.x;
}
