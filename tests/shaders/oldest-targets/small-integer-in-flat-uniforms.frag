// A flat block with integers is an array of integers, since a driver may flush their bits as a subnormal float.
// @targets essl300
// @flags: --uniform-blocks flat
// @input 0.0 i32 3
#version 450
layout(set = 0, binding = 0) uniform Lights { int count; };
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(count, 0.0, 0.0, 1.0);
}
