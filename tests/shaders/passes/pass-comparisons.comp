// For FXC, a negated ordering of floats is compared with `false`.
// @targets hlsl50
#version 450
layout(binding = 0) buffer Data { float a, b; };
void main() {
    b = float(!(a < b));
}
