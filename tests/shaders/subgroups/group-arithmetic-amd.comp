#version 450
#extension GL_AMD_shader_ballot : require
// AMD's reductions and scans become Khronos's. The four lanes fit in any subgroup.
// @targets vulkan
// @skip reference: lavapipe lacks the extension
// @input 0.0 f32 3 1 4 2
// @expect 0.0 f32 3 1 4 2  10 1 3 0  10 1 3 3  10 1 4 4  10 1 4 8
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { vec4 values, results[4]; };

void main() {
    float value = values[gl_LocalInvocationIndex];
    results[gl_LocalInvocationIndex] = vec4(addInvocationsAMD(value), minInvocationsNonUniformAMD(value),
        maxInvocationsInclusiveScanAMD(value), addInvocationsExclusiveScanNonUniformAMD(value));
}
