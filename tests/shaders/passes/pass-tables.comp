// An array that only ever holds one constant becomes a table.
// @targets glsl450
#version 450
layout(binding = 0) buffer Data { uint a; };
void main() {
    const uint PRIMES[4] = uint[](2, 3, 5, 7);
    a = PRIMES[a & 3u];
}
