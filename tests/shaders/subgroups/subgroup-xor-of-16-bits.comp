// The reductions of bits take no 16-bit type in HLSL.
// @targets hlsl62
// @skip all: one invocation leaves the buffer as it was
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
layout(binding = 0) buffer Data { uint16_t bits; };
void main() { bits = subgroupXor(bits); }
