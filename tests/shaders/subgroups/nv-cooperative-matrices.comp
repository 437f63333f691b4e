#version 450
#extension GL_NV_cooperative_matrix : require
#extension GL_NV_integer_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// NVIDIA's cooperative matrices, of floats and of integers, also inside a struct.
// @targets vulkan
// @spirv 1.5
// @skip all: lavapipe has no cooperative matrices
layout(local_size_x = 32) in;
layout(constant_id = 0) const int ROWS = 16;
layout(binding = 0) buffer Halves { float16_t halves[]; };
layout(binding = 1) buffer Words { int lead; int words[]; };
struct Pair { fcoopmatNV<16, gl_ScopeSubgroup, ROWS, ROWS> matrices[2]; };

void main() {
    Pair pair;
    coopMatLoadNV(pair.matrices[0], halves, 0, 16, false);
    pair.matrices[1] = coopMatMulAddNV(pair.matrices[0], pair.matrices[0], pair.matrices[0] * 2.0hf);
    for (int i = 0; i < pair.matrices[1].length(); i++) pair.matrices[1][i] += 1.0hf;
    coopMatStoreNV(-pair.matrices[1], halves, 256, 16, true);
    coopMatStoreNV(icoopmatNV<32, gl_ScopeSubgroup, 8, 8>(lead), words, 0, 8, false);
}
