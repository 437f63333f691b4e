// An option gives the modes that the module leaves to the other stage.
// @targets hlsl50
// @flags: --tessellation quads,equal,ccw --patch-size 3
#version 450
layout(vertices = 3) out;
layout(location = 0) out vec4 o[];
void main() {
    gl_out[gl_InvocationID].gl_Position = vec4(1);
    o[gl_InvocationID] = vec4(0.5);
    gl_TessLevelOuter = float[](1, 1, 1, 1);
    gl_TessLevelInner = float[](1, 1);
}
