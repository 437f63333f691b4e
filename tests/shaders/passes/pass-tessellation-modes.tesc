// An option gives the modes that the module leaves to the other stage.
// @targets hlsl50
// @flags: --tessellation triangles,equal,ccw --patch-size 3
#version 450
layout(vertices = 3) out;
layout(location = 0) out vec4 o[];
void main() {
    o[gl_InvocationID] = vec4(0.5);
    gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 1.0;
}
