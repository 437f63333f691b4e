#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Loads, products, arithmetic, conversion, elements and stores of cooperative matrices.
// @targets vulkan glsl460
// @refuse glsl460: unsupported (only Vulkan has cooperative matrices)
// @spirv 1.6
// @skip all: lavapipe has no cooperative matrices
// @skip validation: Debian 12's spirv-val predates the extension
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint SIZE = 16;
layout(binding = 0) buffer Halves { float16_t halves[]; };
layout(binding = 1) buffer Floats { float lead; float floats[]; };
shared uvec4 staged[64];
#define Sum coopmat<float, gl_ScopeSubgroup, SIZE, SIZE, gl_MatrixUseAccumulator>

Sum doubled(Sum matrix) {
    return matrix * 2.0;
}

void main() {
    coopmat<float16_t, gl_ScopeSubgroup, SIZE, SIZE, gl_MatrixUseA> left;
    coopmat<float16_t, gl_ScopeSubgroup, SIZE, SIZE, gl_MatrixUseB> right;
    coopMatLoad(left, halves, 16, SIZE, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(right, staged, 0, 2, gl_CooperativeMatrixLayoutColumnMajor);
    Sum sum = coopMatMulAdd(left, right, Sum(lead));
    sum = -doubled(sum) + Sum(1.0);
    for (int index = 0; index < sum.length(); index++) sum[index] = max(sum[index], 0.0);
    coopMatStore(sum, floats, gl_WorkGroupID.x, SIZE, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(coopmat<float16_t, gl_ScopeSubgroup, SIZE, SIZE, gl_MatrixUseAccumulator>(sum), halves, 0, SIZE, 0);
}
