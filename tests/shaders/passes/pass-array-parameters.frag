// GLSL ES 1.00 cannot pass an array out of a function.
// @targets essl100
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void fill(out float pair[2]) {
    pair[0] = v.x;
    pair[1] = v.y;
}
void main() {
    float pair[2];
    fill(pair);
    o = vec4(pair[0] - pair[1]);
}
