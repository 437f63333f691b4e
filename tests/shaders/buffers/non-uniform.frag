#version 450
// An index that differs between lanes stays marked, through a function and through a conversion.
// @targets vulkan hlsl60
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(binding = 0) uniform sampler2D layers[2];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec4 layer(int index) {
    return textureLod(layers[nonuniformEXT(index)], uv, 0.0);
}

void main() {
    int index = int(gl_FragCoord.x) & 1;
    color = layer(index) + textureLod(layers[nonuniformEXT(int16_t(1 - index))], uv.yx, 0.0);
}
