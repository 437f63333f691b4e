// Shader model 3 gets no jump.
// @targets hlsl30
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    o = v;
    if (v.x < 0.5) return;
    o = -v;
}
