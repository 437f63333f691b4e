// For FXC, a `continue` in a switch sets a flag and breaks.
// @targets hlsl50
#version 450
layout(binding = 0) buffer Data { uint a, b; };
void main() {
    for (uint i = 0u; i < 3u; i++) {
        switch (i) {
        case 0u: continue;
        case 1u: a++;
        }
        b++;
    }
}
