#version 450
// Fall-through and `continue` in a switch, neither of which FXC has.
// @targets glsl450 hlsl50 hlsl60
// @show-all
layout(binding = 0) buffer Machine { uint program[16]; uint accumulator; };

void main() {
    uint value = 1u;
    for (int i = 0; i < 16; i++) {
        switch (program[i] & 7u) {
        case 0u:
        case 1u:
            value *= 3u;
        case 2u:
            value += 1u;
            break;
        case 3u:
            continue;
        default:
            value ^= 85u;
        }
        value += program[i];
    }
    accumulator = value;
}
