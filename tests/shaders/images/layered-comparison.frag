#version 450
// Shader model 4.0 compares with depth, but not on an array.
// @also hlsl40 hlsl41
// @refuse hlsl40: unsupported (lacks comparison on layered images)
layout(binding = 0) uniform sampler2DArrayShadow cascades;
layout(location = 0) in vec4 place;
layout(location = 0) out float lit;

void main() {
    lit = texture(cascades, place);
}
