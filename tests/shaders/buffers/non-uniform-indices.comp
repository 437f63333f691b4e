#version 450
// An index that differs between lanes picks from arrays of textures, samplers and buffers.
// @targets vulkan hlsl51 hlsl60
// @spirv 1.5
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { uvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { vec4 r[16][3]; } dst;
layout(binding = 2) uniform sampler2D combined[3];
layout(set = 1, binding = 0) uniform texture2D images[];
layout(set = 1, binding = 1) uniform sampler samplers[2];
layout(set = 2, binding = 0) readonly buffer Banks { vec4 value; } banks[];

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    vec2 uv = vec2(1.3, -0.3);
    dst.r[i][0] = textureLod(combined[nonuniformEXT(v.x % 3u)], uv, 0.0);
    dst.r[i][1] = textureLod(nonuniformEXT(sampler2D(images[v.y & 3u], samplers[v.z & 1u])), uv, 1.0);
    dst.r[i][2] = banks[nonuniformEXT(v.w & 3u)].value;
}
