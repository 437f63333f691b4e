// Mesa takes a copy of a copy from the first array or matrix, although that has changed in between.
// @targets glsl430 essl310
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { uint values[80]; };

uint sum(uint parts[4], uint at) {
    parts[at & 3] += 1;
    return ((parts[0] * 31 + parts[1]) * 31 + parts[2]) * 31 + parts[3];
}

void main() {
    uint index = gl_LocalInvocationIndex, own = values[index];
    uint first[4] = uint[4](own, own * 7, own * 9, own * 11), second[4] = uint[4](own * 3, own * 5, 1, 2);
    first[own & 3] ^= own;
    second[(own >> 2) & 3] = 5;
    mat2x3 left = mat2x3(float(own & 255)), right = mat2x3(3.0);
    left[own & 1][own % 3] = 7.0;
    right[(own >> 1) & 1][0] = 9.0;
    if (own != 3) {
        mat2x3 kept = left;
        left = right;
        right = kept;
        uint held[4] = first;
        first = second;
        second = held;
    }
    uint before[4] = first;
    if (own != 5) first[0] = first[own & 3] + 7;
    values[index + 48] = sum(before, own >> 3);
    values[index] = ((first[0] * 31 + first[1]) * 31 + first[2]) * 31 + first[3];
    values[index + 16] = ((second[0] * 31 + second[1]) * 31 + second[2]) * 31 + second[3];
    values[index + 32] = uint(dot(left[0] + 4.0 * left[1], vec3(1, 2, 3)) + 4096.0 * dot(right[0] + 4.0 * right[1], vec3(1, 2, 3)));
}
