// The last store of the default changes nothing, and FXC then fails on the `break` before it.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Results { uint results[16]; };

void main() {
    uint bits = gl_LocalInvocationIndex * 739982445u, kept = 0u;
    bool is_low = bits * 193u < 0x80000000u, result = false;
    if (bits * 2819833581u < 0x80000000u) {
        bool copy = is_low;
        switch (int((bits >> 7) % 9u)) {
            case 1: case 4: break;
            case 5: case 8: break;
            default:
                if (bits * 1569140415u < 0x40000000u) break;
                kept = bits;
                copy = is_low;
        }
        result = copy;
    }
    results[gl_LocalInvocationIndex] = kept * 8191u + (result ? 81u : 46u);
}
