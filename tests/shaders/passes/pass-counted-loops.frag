// GLSL ES 1.00 has only loops that count to a constant.
// @targets essl100
// @integers 0 6
#version 450
layout(binding = 0) uniform Data { int a; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    o = v;
    for (int i = 0; i < min(a, 4); i++) o += v;
}
