#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
// Brain floats and 8-bit floats: conversions, a dot product and cooperative matrices.
// @targets vulkan
// @spirv 1.6
// @skip all: lavapipe lacks these types
// @skip validation: Debian 12's spirv-val predates the extension
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { vec4 values; bf16vec4 brains; fe4m3vec4 precise_bytes; fe5m2vec4 wide_bytes; };
layout(binding = 1) buffer Words { uint words[]; };

void main() {
    values = vec4(precise_bytes) + vec4(wide_bytes) + float(dot(brains, bf16vec4(1.5)));
    brains = bf16vec4(values);
    precise_bytes = fe4m3vec4(values);
    saturatedConvertEXT(wide_bytes, values);
    coopMatStore(coopmat<bfloat16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA>(brains.x), words, 0, 16, 0);
    coopMatStore(coopmat<floate4m3_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA>(precise_bytes.x), words, 256, 16, 0);
}
