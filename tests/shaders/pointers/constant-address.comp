// glslang folds a cast of a constant address wrongly.
// @targets vulkan
// @with words vulkan: --extensions GL_EXT_buffer_reference,GL_EXT_buffer_reference_uvec2,GL_EXT_scalar_block_layout
// @optimize
// @input 0.0 u32 0
#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(buffer_reference) buffer Cell { uint value; };
layout(binding = 0) buffer Data { uint a, b; };

void main() {
    uint64_t address = 256ul;
    if (a == 7u) b = Cell(address).value;
    a = 1u;
}
