#version 450
#extension GL_EXT_integer_dot_product : require
// Dot products of vectors and of packed bytes, in each signedness, and with a saturating sum.
// @targets vulkan glsl450 essl310
// @spirv 1.6
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uvec4 words[8]; uvec4 results[8][2]; };

void main() {
    uvec4 u = words[gl_LocalInvocationIndex];
    ivec4 s = ivec4(u);
    results[gl_LocalInvocationIndex] = uvec4[](
        uvec4(dotEXT(u, u.wzyx), dotEXT(s.xyz, s.yzw), dotEXT(s.xy, u.zw), dotPacked4x8EXT(s.x, u.y)),
        uvec4(dotPacked4x8EXT(u.x, u.y), dotPacked4x8EXT(s.x, s.y), dotPacked4x8AccSatEXT(u.x, u.y, u.z),
            dotPacked4x8AccSatEXT(s.x, s.y, s.z)));
}
