#version 450
#extension GL_EXT_shader_image_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Images of 64-bit integers.
// @targets vulkan glsl450
// @skip all: Mesa's software drivers have no 64-bit images
layout(local_size_x = 1) in;
layout(binding = 0, r64ui) uniform u64image2D depths;
layout(binding = 1, r64i) uniform i64image3D cells;

void main() {
    imageAtomicMax(depths, ivec2(1), uint64_t(imageLoad(cells, ivec3(2)).x));
}
