// A vertex shader chooses the layer through ARB's extension, or before 4.10 through AMD's.
// @targets glsl330 glsl430
// @uncompiled glsl330: glslang lacks the extension
#version 450
#extension GL_ARB_shader_viewport_layer_array : require
layout(location = 0) in vec4 position;

void main() {
    gl_Layer = gl_InstanceIndex;
    gl_Position = position;
}
