// Shader model 3 has ten input registers, so elements that are never read get none.
// @targets hlsl30
#version 450
layout(location = 0) in vec4 many[12];
layout(location = 0) out vec4 o;

void main() {
    o = many[0] - many[7];
}
