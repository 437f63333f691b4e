#version 450
// 16-bit integers wrap, shift, compare and widen at their own width, and a store leaves its neighbours alone.
// @also hlsl62
// @with bytecode hlsl50: --read-only-buffers uav
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { ivec4 v[16]; } src;
layout(binding = 1) buffer Outputs { ivec4 r[16][3]; } dst;

struct Slot { int16_t scalar, untouched; u16vec3 triple; };
layout(binding = 2) buffer Shorts { Slot slots[16]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    ivec4 v = src.v[i];
    i16vec4 s = i16vec4(v);
    u16vec4 u = u16vec4(v);
    dst.r[i][0] = ivec4(s.x + s.y, (s.x * s.y) >> 3s, (u.x - u.y) / 3us, u.z << 9us);
    dst.r[i][1] = ivec4(s.x + s.y < s.z, u.x + u.y < u.z, abs(s.w), ~u.w);
    dst.r[i][2] = ivec4(slots[i].triple.zx, slots[i].scalar, packInt2x16(min(s.xy, s.zw)));
    slots[i].scalar = -s.x;
    slots[i].triple.y = u.y;
}
