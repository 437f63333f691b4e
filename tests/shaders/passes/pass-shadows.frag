// In HLSL, ports exist only in the signature of `main`.
// @targets hlsl50
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    o = v;
}
