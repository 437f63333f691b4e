// FXC does not wrap when it folds, so one operand goes through a variable.
// @targets hlsl50
#version 450
layout(binding = 0) buffer Data { int a; };
layout(constant_id = 0) const int BIG = 2000000000;
void main() {
    a = BIG * 3;
}
