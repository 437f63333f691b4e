#version 450
#extension GL_EXT_fragment_shading_rate : require
// The fragment's shading rate.
// @targets vulkan hlsl64
// @skip all: lavapipe has no shading rates
layout(location = 0) out vec4 color;

void main() {
    color = vec4((gl_ShadingRateEXT & gl_ShadingRateFlag2HorizontalPixelsEXT) != 0);
}
