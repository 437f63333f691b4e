// The opposite of a comparison with NaN is true, however far the negation is from the comparison.
// @targets glsl450 hlsl60
// @with bytecode hlsl50:
// @optimize
// @input 0.0 u32 0x7fc00000 0x3f800000 1
// @expect 0.0 u32 0x7fc00000 0x3f800000 1 1 1 1
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float a; float b; uint yes; uint results[3]; };

bool is_below(float x, float y) { return x < y; }

void main() {
    bool less = a < b;
    results[0] = uint(!less && yes == 1u);
    results[1] = uint(!is_below(b, a) && yes == 1u);
    results[2] = uint(!(a > 2.0 || b > 2.0));
}
