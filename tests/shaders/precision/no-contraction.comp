#version 450
// `precise` arithmetic is rounded after each operation and keeps its grouping. Fused, the first result would be 2^-24.
// @tolerance 0
// @input 0.0 f32  0x3f800800 0x3f801000 16777216 1
// @expect 0.1 f32  0 0 1 0   1 16777216 16777218 16777220
// @with bytecode hlsl50: --read-only-buffers uav
// @skip hlsl50+bytecode: vkd3d 1.2 ignores `precise`
layout(binding = 0) readonly buffer Inputs { float nearOne, itsSquare, large, one; };
layout(binding = 1) buffer Outputs { vec4 r[2]; };

void main() {
    precise float unfused = nearOne * nearOne - itsSquare;
    precise float left = (large + one) - large;
    precise float right = one + (large - large);
    precise float nested = large - (large + one);
    precise float fused = fma(one, large, 2.0);
    precise vec2 sums = vec2(large + one + one, large + (one + one) * 2.0);
    r[0] = vec4(unfused, left, right, nested);
    r[1] = vec4(one / (large / large), sums.x, fused, sums.y);
}
