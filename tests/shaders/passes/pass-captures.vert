// Where source cannot say what is captured, the manifest does.
// @targets glsl330
// @skip glsl330: the harness takes captures from the source
#version 450
layout(location = 0) in vec4 v;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec4 o;
void main() {
    gl_Position = o = v;
}
