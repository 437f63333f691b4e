#version 450
// The harness changes the literal in this shader's translations, and expects to notice in the patch.
// @flags: --allow tessellation-assumed,patch-size-assumed
// @targets vulkan glsl400 glsl450 essl310 essl320 hlsl50 hlsl60
layout(vertices = 2) out;
layout(location = 0) in float weight[];
layout(location = 0) out float scaled[];

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    scaled[gl_InvocationID] = weight[gl_InvocationID] * 1234.0;
    gl_TessLevelOuter = float[](1.0, 2.0, 3.0, 4.0);
    gl_TessLevelInner = float[](2.0, 1.0);
}
