#version 450
#extension GL_AMD_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
// AMD's lane exchanges.
// @targets vulkan glsl450
// @skip all: Mesa's software drivers lack the extension
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uvec4 words[64]; uint64_t mask; };

void main() {
    uint lane = gl_LocalInvocationIndex, word = words[lane].x;
    words[lane] = uvec4(swizzleInvocationsAMD(word, uvec4(1, 0, 3, 2)), swizzleInvocationsMaskedAMD(word, uvec3(31, 0, 1)),
        writeInvocationAMD(word, 7u, 3u), mbcntAMD(mask));
}
