// GLSL wants `gl_InvocationID` itself as the index of an output.
// @targets glsl450
#version 450
layout(vertices = 3) out;
layout(location = 0) out vec4 o[];
void main() {
    gl_out[gl_InvocationID].gl_Position = vec4(1);
    o[gl_InvocationID] = vec4(0.5);
    gl_TessLevelOuter = float[](1, 1, 1, 1);
    gl_TessLevelInner = float[](1, 1);
}
