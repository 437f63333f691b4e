// A 2D texture stands only for a texel buffer that is read.
// @targets essl300 essl320
// @refuse essl300: unsupported
#version 450
layout(binding = 0, r32ui) uniform uimageBuffer counters;

void main() {
    imageAtomicAdd(counters, 1, 1u);
}
