#version 450
// A double just beside a tie, which as a float would be the tie, rounds to the nearer side.
// @refuse essl310: unsupported (ES has no doubles)
// @skip reference vulkan: lavapipe does not round doubles to nearest
// @input 0.0 i32  2 3 -3 4
// @expect 0.0 i32  3 3 -3 4
layout(binding = 0) buffer Data { ivec4 numbers; };

void main() {
    numbers = ivec4(roundEven(dvec4(numbers) + 0.5lf + dvec4(1e-9lf, -1e-9lf, -1e-9lf, 0.0lf)));
}
