// GLSL ES 1.00 has only square matrices.
// @targets essl100
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    o = mat2x4(v, v.wzyx) * v.xy;
}
