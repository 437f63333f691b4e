#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// Reductions and scans from ballots and lane reads, or from AMD's extension.
// @targets vulkan
// @with arb glsl450: --extensions GL_ARB_shader_ballot,GL_ARB_gpu_shader_int64
// @with amd glsl450: --extensions GL_ARB_shader_ballot,GL_ARB_gpu_shader_int64,GL_AMD_shader_ballot
// @skip glsl450+amd: llvmpipe has no GL_AMD_shader_ballot
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { ivec4 values[4]; };

void main() {
    ivec4 value = values[gl_LocalInvocationIndex];
    if (gl_LocalInvocationIndex == 1u) return;
    values[gl_LocalInvocationIndex] =
        ivec4(subgroupAdd(value.x), subgroupMin(value.y), subgroupInclusiveMax(value.z), subgroupExclusiveAdd(value.w));
}
