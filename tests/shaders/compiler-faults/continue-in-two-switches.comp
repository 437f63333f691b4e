// Mesa miscompiles `continue` inside two switches. FXC rejects it inside one, and may fail on nested switches.
// @with bytecode hlsl50:
// @input 0.0 u32 0x1b4e93d8 0x72c9e436 0
// @expect 0.0 u32 0x1b4e93d8 0x72c9e436 197890692
#version 450
layout(binding = 0) buffer Data { uint outer, inner, sum; };
void main() {
    for (uint shift = 0u; shift < 32u; shift += 2u) {
        switch ((outer >> shift) & 3u) {
        case 0u:
        case 1u:
            switch ((inner >> shift) & 3u) {
            case 1u: continue;
            case 2u: sum += 7u; break;
            default: sum ^= 5u;
            }
            sum += shift;
            break;
        case 2u: sum += 100u;
        }
        sum *= 3u;
    }
}
