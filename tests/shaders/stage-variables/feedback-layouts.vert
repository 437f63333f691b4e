#version 450
// Transform feedback from an array, a block with a member left out, and a second buffer with a stride.
// @targets vulkan glsl440 glsl450
layout(location = 0) in vec4 position;
layout(location = 0, xfb_buffer = 2, xfb_stride = 32) out Captured {
    layout(xfb_offset = 20) vec2 late;
    float left_out;
    layout(xfb_offset = 4) ivec2 early;
} captured;
layout(location = 3, xfb_buffer = 0, xfb_offset = 0) out float pair[2];

void main() {
    gl_Position = position * 2.0;
    captured.late = position.zw;
    captured.left_out = 7.0;
    captured.early = ivec2(gl_VertexIndex, gl_InstanceIndex);
    pair = float[](position.y, position.x);
}
