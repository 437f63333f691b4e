#version 450
// 16-bit float members of a uniform block are read at 2-byte offsets.
// @with bytecode hlsl50: --read-only-buffers uav
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 16) in;

layout(set = 0, binding = 0, std430) readonly buffer Inputs { uint pick[16]; } src;
layout(set = 0, binding = 1, std430) buffer Outputs { vec4 r[16]; } dst;
layout(set = 0, binding = 2, std140) uniform Params { float16_t gain; float16_t bias; f16vec2 shift; float scale;
    } params;

void main() {
    uint i = gl_LocalInvocationIndex;
    float chosen = (src.pick[i] & 1u) != 0u ? float(params.gain) : float(params.bias);
    dst.r[i] = vec4(chosen, vec2(params.shift), params.scale);
}
