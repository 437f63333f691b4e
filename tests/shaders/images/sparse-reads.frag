#version 450
#extension GL_ARB_sparse_texture2 : require
// Sparse reads with a level and with an offset, and the test of residency.
// @targets vulkan hlsl60
// @skip all: lavapipe crashes on a sparse read of an ordinary texture
layout(binding = 0) uniform sampler2D plane;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 sampled;
layout(location = 1) out vec4 fetched;

void main() {
    if (!sparseTexelsResidentARB(sparseTextureLodARB(plane, uv, 1.0, sampled))) sampled += 1.0;
    sparseTexelFetchOffsetARB(plane, ivec2(gl_FragCoord.xy), 0, ivec2(2, 0), fetched);
}
