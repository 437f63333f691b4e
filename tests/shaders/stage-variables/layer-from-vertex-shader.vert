#version 450
#extension GL_ARB_shader_viewport_layer_array : require
// The layer and the viewport, written before any geometry shader.
// @targets vulkan glsl410 glsl450 hlsl50
// @refuse glsl410: unsupported (macOS has no extension for it)
// @skip all: the geometry shader that collects outputs cannot read these
layout(location = 0) in vec4 position;

void main() {
    gl_Position = position;
    gl_Layer = gl_InstanceIndex;
    gl_ViewportIndex = gl_InstanceIndex / 2;
}
