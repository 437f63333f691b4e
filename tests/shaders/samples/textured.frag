#version 450
// One fragment shader in each generation of GLSL: varyings, a sampler, push constants and an output.
// @targets glsl110 glsl130 glsl330 essl100 essl300 hlsl30 hlsl40
// @show-all
layout(binding = 1) uniform sampler2D albedo;
layout(push_constant) uniform Material { vec4 tint; float cutoff; } material;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = texture(albedo, uv, -8.0) * material.tint;
    if (color.a < material.cutoff) discard;
}
