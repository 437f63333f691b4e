// Transform feedback captures the position without its fix-ups.
// @targets glsl450 hlsl50
// @flags: --fixup flip-y,signed-depth
// @skip hlsl50: nothing here runs stream output
#version 450
layout(location = 0) in vec4 position;
layout(xfb_buffer = 0, xfb_stride = 16) out gl_PerVertex { layout(xfb_offset = 0) vec4 gl_Position; };

void main() {
    gl_Position = position;
}
