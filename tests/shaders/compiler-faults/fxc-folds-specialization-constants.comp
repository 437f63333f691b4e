// Products of specialisation constants wrap, though FXC folds constants without wrapping.
// @targets hlsl60
// @with bytecode hlsl50:
// @expect 0.0 u32 0xde500ecd 0x989e6820 0
#version 450
layout(constant_id = 0) const uint SEED = 0x9e3779b9u;
layout(constant_id = 1) const int SALT = 100000;
layout(binding = 0) buffer Results { uint results[]; };
void main() {
    results[0] = SEED * 747796405u;
    results[1] = uint(SALT * 73856093);
    results[2] = SEED / 0x9e3779bau;
}
