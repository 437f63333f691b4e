// A built-in and a decoration that only the grammar knows.
// @targets vulkan glsl450 hlsl68
// @refuse glsl450 hlsl68: unsupported
// @spirv 1.4
// @skip all: no driver here has the extension
#version 450
#extension GL_NV_viewport_array2 : require
layout(viewport_relative) out highp int gl_Layer;

void main() {
    gl_Position = vec4(1);
    gl_ViewportMask[0] = 3;
    gl_Layer = 1;
}
