#version 450
#extension GL_EXT_debug_printf : require
// A message with quotes and arguments, which only Vulkan prints.
// @targets vulkan glsl450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { vec2 place; uint count; };

void main() {
    debugPrintfEXT("\"%v2f\" at %u\n", place, count++);
}
