// On request, a subpass input is read from the colour output.
// @targets essl310
// @flags: --framebuffer-fetch 0:0
// @attachment 0 0.0
// @uncompiled essl310: glslang lacks the extension
#version 450
layout(input_attachment_index = 0, binding = 0) uniform subpassInput last;
layout(location = 0) out vec4 o;
void main() {
    o = subpassLoad(last) * 0.5;
}
