#version 450
// Isolines.
// @flags: --patch-size 4
// @targets vulkan glsl450 essl320 hlsl50 hlsl60
layout(isolines, equal_spacing) in;

void main() {
    gl_Position = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_TessCoord.x) + gl_TessCoord.y;
}
