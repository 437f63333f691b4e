// 64-bit integers in a uniform block, on targets that have neither them nor storage buffers.
// @targets vulkan glsl330 essl300 hlsl40
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(binding = 0) uniform Clock { uint64_t start; u64vec2 steps; };
layout(location = 0) flat out uvec2 time;

void main() {
    time = unpack32(start + steps[gl_VertexIndex & 1] * uint64_t(gl_VertexIndex));
    gl_Position = vec4(0, 0, 0, 1);
}
