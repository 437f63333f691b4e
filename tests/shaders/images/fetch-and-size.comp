#version 450
// Fetches and size queries at a level, from textures that have no sampler and from a texel buffer.
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { ivec4 v[16]; } src;
layout(binding = 1) buffer Outputs { vec4 r[16][6]; } dst;
layout(binding = 2) uniform texture2D plane;
layout(binding = 3) uniform itexture2DArray stack;
layout(binding = 4) uniform texture3D volume;
layout(binding = 5) uniform samplerCube cube;
layout(binding = 6) uniform samplerBuffer row;

void main() {
    uint i = gl_LocalInvocationIndex;
    ivec4 v = src.v[i];
    int level = v.w & 1;
    dst.r[i][0] = texelFetch(plane, v.xy & 3, level) + 8.0 * texelFetchOffset(plane, v.xy & 1, 1, ivec2(2, 1));
    dst.r[i][1] = vec4(texelFetch(stack, ivec3(v.xy & 3, 2), level) >> 16);
    dst.r[i][2] = texelFetch(volume, v.xyz & 1, level) + 8.0 * texelFetch(row, v.x & 63);
    dst.r[i][3] = vec4(textureSize(plane, 2), textureSize(cube, 1));
    dst.r[i][4] = vec4(textureSize(stack, 1), textureSize(row));
    dst.r[i][5] = vec4(textureSize(volume, 1), 0.0);
}
