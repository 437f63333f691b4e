#version 450
// A tessellation evaluation shader with every kind of mode.
// @flags: --patch-size 3
// @targets vulkan glsl410 essl310 hlsl50
// @show-all
layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 0) in vec2 uv[];
layout(location = 1) patch in float height;
layout(location = 0) out vec2 surface_uv;

void main() {
    vec3 weights = gl_TessCoord;
    surface_uv = weights.x * uv[0] + weights.y * uv[1] + weights.z * uv[2];
    gl_Position = weights.x * gl_in[0].gl_Position + weights.y * gl_in[1].gl_Position + weights.z * gl_in[2].gl_Position;
    gl_Position.y += height;
}
