// Points of several sizes, which Direct3D gets as sprites from a geometry shader that `link` adds.
// @draws vulkan hlsl40 hlsl60
// @links hlsl40 hlsl50 hlsl60
// @points
#version 450

layout(set = 0, binding = 0) uniform Frame {
    mat4 camera;
} frame;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

layout(location = 0) out vec3 shade;
layout(location = 2) flat out int instance;

void main() {
    shade = abs(normal);
    instance = gl_InstanceIndex;
    gl_PointSize = 4.0 + 2.0 * float(gl_InstanceIndex % 5);
    gl_Position = frame.camera * vec4(position + 3.0 * vec3(gl_InstanceIndex % 5 - 2, 0, gl_InstanceIndex / 5 - 2), 1);
}
