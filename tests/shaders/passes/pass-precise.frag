// Without `precise`, a function hides each operand from the compiler.
// @targets essl300
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    precise float square = v.x * v.x;
    o = vec4(square);
}
