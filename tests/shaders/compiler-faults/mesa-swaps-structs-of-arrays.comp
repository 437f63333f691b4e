// Mesa mixes up a swap of structs that hold arrays, also where the first value waits in no variable of the module.
// @targets glsl430 essl310
// @optimize
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { uint values[64]; };
struct Row { uint lead; uint rest[2][2]; };

uint hash(Row row) { return (((row.lead * 31 + row.rest[0][0]) * 31 + row.rest[0][1]) * 31 + row.rest[1][0]) * 31 + row.rest[1][1]; }

void main() {
    uint index = gl_LocalInvocationIndex, own = values[index];
    Row first = Row(1, uint[2][2](uint[2](own, own * 7), uint[2](own * 9, own * 11)));
    Row second = Row(2, uint[2][2](uint[2](own * 3, own * 5), uint[2](3, 4)));
    first.rest[own & 1][(own >> 1) & 1] ^= own;
    second.rest[(own >> 2) & 1][(own >> 3) & 1] = 5;
    for (uint trip = 0; trip <= own % 3; trip++) {
        Row held = first;
        first = second;
        second = held;
    }
    values[index] = hash(first);
    values[index + 16] = hash(second);
}
