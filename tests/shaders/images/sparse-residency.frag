#version 450
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
// Every kind of sparse read, the residency test, and a clamp on the level.
// @targets vulkan glsl450 hlsl50 hlsl60
// @skip all: llvmpipe has no sparse textures, and lavapipe no clamp on the level
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform sampler2DShadow shadow;
layout(binding = 2, r32ui) uniform readonly uimage2D words;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec4 texels[6];
    float lit;
    uvec4 word;
    bool resident = sparseTexelsResidentARB(sparseTextureARB(plane, uv, texels[0], 1.0));
    resident = resident && sparseTexelsResidentARB(sparseTextureLodOffsetARB(plane, uv, 1.0, ivec2(1, 0), texels[1]));
    resident = resident && sparseTexelsResidentARB(sparseTextureGradClampARB(plane, uv, uv, uv.yx, 1.0, texels[2]));
    resident = resident && sparseTexelsResidentARB(sparseTexelFetchARB(plane, ivec2(uv), 0, texels[3]));
    resident = resident && sparseTexelsResidentARB(sparseTextureGatherARB(plane, uv, texels[4], 2));
    resident = resident && sparseTexelsResidentARB(sparseTextureGatherARB(shadow, uv, 0.5, texels[5]));
    resident = resident && sparseTexelsResidentARB(sparseTextureARB(shadow, vec3(uv, 0.5), lit));
    resident = resident && sparseTexelsResidentARB(sparseImageLoadARB(words, ivec2(uv), word));
    color = textureClampARB(plane, uv, 2.0) + textureOffsetClampARB(plane, uv, ivec2(0, 1), 1.0, 0.5);
    if (resident) color += texels[0] + texels[1] + texels[2] + texels[3] + texels[4] + texels[5] + lit + vec4(word);
}
