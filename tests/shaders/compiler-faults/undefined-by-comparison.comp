// An index and a divisor that are invalid wherever a test holds, which it never does.
// @targets hlsl50 hlsl60
// @with bytecode hlsl50:
// @input 0.0 i32 3 5
#version 450
layout(binding = 0) buffer Data { int count, result; };

void main() {
    int slots[3] = int[](2, -1, result), divisor = result;
    for (int i = count - 1; i >= 0; i--) {
        if (i == 3) slots[i] = 0;
        if (i != 4) slots[i] += i; else slots[i] = 1;
        if (i > 2) slots[i] = 7;
    }
    if (divisor == 0) slots[0] /= divisor;
    result = slots[0] + 4 * slots[1] + 16 * slots[2];
}
