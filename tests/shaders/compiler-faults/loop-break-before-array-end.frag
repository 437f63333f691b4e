// DXC unrolls this loop past the end of the array, and finds a read of nothing.
// @targets hlsl60
// @integers 0 4
#version 450
layout(set = 0, binding = 0) uniform Taps { int count; } taps;
layout(location = 0) in vec4 packed;
layout(location = 0) out float total;

void main() {
    float weights[4] = float[](packed.x, packed.y, packed.z, packed.w);
    float sum = 0.0;
    for (int i = 0; i < 8; i++) {
        if (i >= taps.count) {
            break;
        }
        sum += weights[i];
    }
    total = sum;
}
