#version 450
// Transform feedback from a built-in.
// @targets vulkan glsl440
// @skip glsl440: Mesa's GLSL compiler ignores `xfb_offset` in `gl_PerVertex`
layout(location = 0) in vec4 position;
layout(xfb_buffer = 0) out gl_PerVertex { layout(xfb_offset = 16) vec4 gl_Position; };

void main() {
    gl_Position = position * 2.0;
}
