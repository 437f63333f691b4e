#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
// 16-bit attributes and varyings.
// @targets vulkan glsl330 glsl450 essl300
// @skip all: the harness has only 32-bit inputs and outputs
layout(location = 0) in f16vec4 position;
layout(location = 1) in u16vec2 cell;
layout(location = 0) out f16vec2 uv;
layout(location = 1) flat out int16_t id;

void main() {
    gl_Position = vec4(position);
    uv = position.xy * 0.5hf;
    id = int16_t(cell.y);
}
