// A built-in input that only the grammar knows, in a stage that has no `in`.
// @targets vulkan glsl450 hlsl68
// @refuse glsl450 hlsl68: unsupported
// @spirv 1.4
// @skip all: no driver here has the extension
#version 450
#extension GL_NV_shader_sm_builtins : require
layout(binding = 0) buffer Data { uint a, b; };

void main() {
    a = gl_SMIDNV;
}
