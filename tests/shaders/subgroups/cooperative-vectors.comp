#version 450
#extension GL_NV_cooperative_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// One layer of a network, and its training.
// @targets vulkan
// @spirv 1.6
// @skip all: lavapipe has no cooperative vectors
// @skip validation: Debian 12's spirv-val predates the extension
layout(local_size_x = 32) in;
layout(binding = 0) buffer Weights { float16_t weights[]; };

void main() {
    coopvecNV<float16_t, 8> inputs, outputs;
    coopVecLoadNV(inputs, weights, 0);
    coopVecMatMulAddNV(outputs, inputs, gl_ComponentTypeFloat16NV, weights, 64, gl_ComponentTypeFloat16NV, weights, 256,
        gl_ComponentTypeFloat16NV, 8, 8, gl_CooperativeVectorMatrixLayoutRowMajorNV, false, 16);
    outputs = max(outputs + inputs, coopvecNV<float16_t, 8>(0.0hf));
    outputs[1] = inputs[7];
    coopVecStoreNV(outputs, weights, 512);
    coopVecOuterProductAccumulateNV(inputs, outputs, weights, 1024, 0, gl_CooperativeVectorMatrixLayoutTrainingOptimalNV,
        gl_ComponentTypeFloat16NV);
    coopVecReduceSumAccumulateNV(outputs, weights, 2048);
}
