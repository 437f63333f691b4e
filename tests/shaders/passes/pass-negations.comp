// A choice on negated comparisons swaps its sides. A NaN still fails both comparisons.
// @targets glsl450 hlsl60
// @with bytecode hlsl50:
// @passes --eliminate-local-multi-store --eliminate-dead-code-aggressive --strip-debug
// @input 0.0 f32 0x7fc00000 2 3
// @expect 0.0 f32 5 7 3
#version 450
layout(binding = 0) buffer Data { float a, b, c; };
void main() {
    float x = a, y = b, z = c, first, second;
    bool is_x_low = !(x >= 1.0), is_y_low = !(y >= 1.5), is_z_high = !(z < 9.0);
    if (is_x_low || is_y_low) first = y + z; else first = z;
    if (is_y_low && is_z_high) second = x; else second = y * y + z;
    a = first;
    b = second;
}
