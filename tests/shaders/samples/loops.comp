#version 450
// Loops come out as `for`, `while` and `do`, and a chain of conditions as `&&` and `||`.
// @targets glsl450 hlsl50
// @optimize
layout(binding = 0) buffer Data { uint values[8]; uint total; };

void main() {
    uint sum = 0u;
    for (int i = 0; i < 8; i++) {
        if (values[i] == 0u || (i > 2 && values[i] < values[i - 1]))
            continue;
        sum += values[i];
    }
    while (sum > 1000u)
        sum /= 3u;
    do {
        sum += 7u;
    } while (sum % 5u != 0u);
    total = sum;
}
