// Mesa 22.3 rejects a 64-bit shift count.
// @targets glsl450
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 16) in;

layout(set = 0, binding = 0, std430) readonly buffer Inputs { uvec4 v[16]; } src;
layout(set = 0, binding = 1, std430) buffer Outputs { uvec4 v[16]; } dst;

void main() {
    uint i = gl_LocalInvocationIndex;
    uint64_t bits = packUint2x32(src.v[i].xy);
    uint64_t count = uint64_t(src.v[i].z & 63u);
    dst.v[i] = uvec4(unpackUint2x32(bits << count), unpackUint2x32(bits >> count));
}
