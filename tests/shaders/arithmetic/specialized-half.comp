#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
// A specialisation constant is rounded to a half, also where the target has no halves.
// @targets vulkan glsl450
// @with singles vulkan: --no-extensions
// @expect 0.0 f32 2048
layout(local_size_x = 1) in;
layout(constant_id = 0) const float exact = 2048.5;
const float16_t rounded = float16_t(exact);
layout(binding = 0) buffer Data { float result; };

void main() { result = float(rounded); }
