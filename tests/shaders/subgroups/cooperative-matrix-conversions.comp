#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_KHR_memory_scope_semantics : require
// An accumulator becomes an operand, as it is and transposed.
// @targets vulkan
// @spirv 1.6
// @skip all: lavapipe has no cooperative matrices
// @skip validation: Debian 12's spirv-val predates the extension
layout(local_size_x = 32) in;
layout(binding = 0) buffer Floats { float floats[]; };

void main() {
    coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> sum;
    coopMatLoad(sum, floats, 0, 16, 0);
    coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseB> right;
    coopMatTransposeNV(right, sum);
    coopMatStore(coopMatMulAdd(coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA>(sum), right, sum), floats, 0, 16, 0);
}
