// A buffer address becomes an integer.
// @targets vulkan
#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Cell { uint value; };
layout(push_constant) uniform Push { Cell cell; };
layout(binding = 0) buffer Data { uint a; };
void main() {
    a = cell.value;
}
