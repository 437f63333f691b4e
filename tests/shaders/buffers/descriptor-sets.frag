#version 450
// Set 0 keeps its numbers. Other sets and push constants take free slots, or spaces where the target has them.
// @also hlsl51
// @show-all
layout(set = 0, binding = 0) uniform Frame { vec4 fog; } frame;
layout(set = 1, binding = 0) uniform Object { vec4 tint; } object;
layout(set = 0, binding = 1) uniform sampler2D sky;
layout(set = 2, binding = 1) uniform sampler2D decal;
layout(push_constant) uniform Draw { float fade; } draw;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = mix(texture(sky, uv) * object.tint, texture(decal, uv) + frame.fog, draw.fade);
}
