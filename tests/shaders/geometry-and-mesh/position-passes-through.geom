// The position passes through, so the vertex stage has to fix it up.
// @targets vulkan glsl450
// @skip all: Mesa has no pass-through geometry shaders
#version 450
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;
layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];

void main() {
    gl_Layer = 1;
}
