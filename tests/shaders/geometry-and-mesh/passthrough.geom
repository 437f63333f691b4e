#version 450
#extension GL_NV_geometry_shader_passthrough : require
// A geometry shader that hands its inputs on.
// @targets vulkan glsl450 glsl330
// @skip all: Mesa's software drivers have no passthrough
layout(triangles) in;
layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];
layout(location = 0, passthrough) in vec2 uv[];

void main() {
    gl_Layer = int(uv[0].x);
}
