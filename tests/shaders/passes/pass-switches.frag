// GLSL ES 1.00 has no switch.
// @targets essl100
// @integers 0 2
#version 450
layout(binding = 0) uniform Data { int a; };
layout(location = 0) out vec4 o;
void main() {
    switch (a) {
    case 1: o = vec4(1); break;
    default: o = vec4(2);
    }
}
