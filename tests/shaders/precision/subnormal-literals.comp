#version 450
// A subnormal literal that is only moved keeps its bits.
// @tolerance 0
// @expect 0.0 f32  0x00000001 0x807fffff
// @with bytecode hlsl50: --read-only-buffers uav
layout(binding = 0) buffer Outputs { float least, greatest; };

void main() {
    least = 1.4e-45;
    greatest = -1.1754942e-38;
}
