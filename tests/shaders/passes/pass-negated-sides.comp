// FXC drops both negations from each of these comparisons, and does not turn it round.
// @targets hlsl50
// @with bytecode hlsl50:
// @input 0.0 i32 2 5
// @expect 0.0 i32 2 5 0 1 0 0 0 0 0 0
#version 450
layout(binding = 0) buffer Data { int a, b, results[8]; };

bool is_less(int left, int right) { return left < right; }

bool comes_first(int left, int right, int direction) { return left * direction < right * direction; }

int same(int x) { return x; }

void main() {
    int left = -a, right = b * -1, origin = 0;
    results = int[](
        int(-a < -b), int(left >= right), int(is_less(left, 0 - b)), int(-a * 2 < b * -2),
        int(comes_first(a, b, -1)), int(origin - a < origin - b), int(-a + origin < -b), int(same(left) < same(right)));
}
