#version 450
#extension GL_ARB_shader_stencil_export : require
// The stencil reference as an output.
// @targets vulkan glsl450 hlsl60
// @skip all: the harness has no stencil buffer
void main() {
    gl_FragStencilRefARB = int(gl_FragCoord.x);
}
