// Subgroup arithmetic on 64-bit integers that are two words. The sum carries from the low word into the high one.
// @targets vulkan essl320
// @with words vulkan: --extensions GL_KHR_shader_subgroup_basic,GL_KHR_shader_subgroup_ballot,GL_KHR_shader_subgroup_shuffle
// @skip essl320: Mesa lacks the subgroup extensions of OpenGL ES
// @input 0.0 u32 4294967295 0 3 1 4294967295 4294967295 9 0
// @expect 0.0 u32 10 2 4294967295 4294967295 2 2 1 2
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { int64_t values[4]; };

void main() {
    uint own = gl_LocalInvocationIndex;
    int64_t x = values[own];
    int64_t results[4] = { subgroupAdd(x), subgroupMin(x), subgroupExclusiveAdd(x), subgroupExclusiveAdd(x) };
    values[own] = results[own];
}
