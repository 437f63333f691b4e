#version 450
// A bit field of a constant keeps all its bits on ES, where a constant has no precision of its own.
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer Inputs { uint v[16]; } src;
layout(binding = 1) buffer Outputs { ivec4 r[16]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    int offset = int(src.v[i] & 15u), count = int(src.v[i] >> 4 & 15u);
    dst.r[i] = ivec4(bitfieldExtract(ivec3(0, -750408637, -2), offset, count), findLSB(src.v[i] & 0x100u) >> 1u);
}
