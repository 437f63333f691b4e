#version 450
// The first lane of an exclusive scan gets the identity of the 16-bit type, also where that is held in 32 bits.
// @targets vulkan hlsl60
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { ivec2 v[4]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    int16_t narrow = int16_t(v[i].x);
    v[i] = ivec2(subgroupExclusiveMin(narrow), subgroupExclusiveMax(narrow));
}
