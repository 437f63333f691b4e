#version 450
// 16-bit floats are rounded after every operation, also where the target holds them in 32 bits.
// @also hlsl62
// @tolerance 0
// @input 0.0 f32  2048 1 0.33333334 300   1 0.00048828125 0.1 -300
// @with bytecode hlsl50: --read-only-buffers uav
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { vec4 v[16]; } src;
layout(binding = 1) buffer Outputs { vec4 r[16][2]; } dst;

struct Slot { float16_t untouched, scalar; f16vec3 triple; f16vec2 pair; };
layout(binding = 2) buffer Halves { Slot slots[16]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    vec4 v = src.v[i];
    f16vec4 h = f16vec4(v);
    precise float16_t absorbed = (h.x + h.y) - h.x;
    precise float16_t square = h.z * h.z;
    dst.r[i][0] = vec4(absorbed, square, h.y, h.w * 0.5hf);
    dst.r[i][1] = vec4(slots[i].triple, slots[i].scalar);
    slots[i].scalar = max(h.x, h.y);
    slots[i].triple.yz = -abs(h.zw);
    slots[i].pair = unpackFloat2x16(packFloat2x16(h.xy) << 16);
}
