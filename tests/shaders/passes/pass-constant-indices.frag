// GLSL ES 1.00 indexes only by a loop counter, so a loop finds the element.
// @targets essl100
// @integers 0 2
#version 450
layout(binding = 0) uniform Data { vec4 colours[3]; int a; };
layout(location = 0) out vec4 o;
void main() {
    o = colours[a];
}
