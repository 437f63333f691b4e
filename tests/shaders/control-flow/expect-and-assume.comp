#version 450
#extension GL_EXT_expect_assume : require
// Hints, which change no value.
// @targets vulkan glsl450 essl310
// @skip validation: Debian 12's spirv-val predates the extension
// @input 0.0 i32 5
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { int count, result; };

void main() {
    assumeEXT(count > 0);
    result = expectEXT(count > 9, true) ? 1 : expectEXT(count, 7);
}
