#version 450
#extension GL_QCOM_image_processing : require
// Weighted sampling, box filtering and block matching.
// @targets vulkan
// @spirv 1.4
// @skip all: lavapipe lacks the extension
// @skip validation: Debian 12's spirv-val predates the extension
layout(binding = 0) uniform texture2D source;
layout(binding = 1) uniform texture2DArray weights;
layout(binding = 2) uniform sampler filtering;
layout(binding = 3) uniform sampler2D target;
layout(binding = 4) uniform sampler2D reference;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = textureWeightedQCOM(sampler2D(source, filtering), uv, sampler2DArray(weights, filtering));
    color += textureBoxFilterQCOM(sampler2D(source, filtering), uv, vec2(2.0));
    color += textureBlockMatchSADQCOM(target, uvec2(uv), reference, uvec2(1), uvec2(4));
    color += textureBlockMatchSSDQCOM(target, uvec2(uv), reference, uvec2(1), uvec2(4));
}
