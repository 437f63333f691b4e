#version 450
// The harness changes the literal in this shader's translations, and expects to notice in the vertices.
// @flags: --patch-size 4
// @targets vulkan glsl400 glsl450 essl310 essl320 hlsl50 hlsl60
layout(triangles) in;
layout(location = 0) in float weight[];
layout(location = 0) out float scaled;

void main() {
    gl_Position = vec4(gl_TessCoord, 1.0);
    scaled = weight[1] * 1234.0;
}
