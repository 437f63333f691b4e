// An unsigned integer that wraps below zero is held as a negative one.
// @targets essl100
// @integers 0 20
#version 450
layout(binding = 0) uniform Data { uint a; };
layout(location = 0) out vec4 o;
void main() {
    o = vec4(a - 4u < 8u);
}
