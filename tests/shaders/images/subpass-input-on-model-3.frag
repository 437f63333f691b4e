// A subpass input needs only X and Y of the pixel's position, which are all that shader model 3 has.
// @targets hlsl30
#version 450
layout(input_attachment_index = 0, binding = 0) uniform subpassInput last;
layout(location = 0) out vec4 o;

void main() {
    o = subpassLoad(last) * 0.5;
}
