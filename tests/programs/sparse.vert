// Five stages, each of which leaves out some of what the one before it writes, and packs components of its own.
// @draws vulkan glsl450 hlsl60
// @links hlsl50 hlsl60
// @apart hlsl50 hlsl60
#version 450

layout(set = 0, binding = 0) uniform Frame {
    mat4 camera;
} frame;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec4 ignored;
layout(location = 2) out vec2 place;
layout(location = 2, component = 2) out float height;
layout(location = 3) flat out int instance;

void main() {
    ignored = vec4(normal, 1);
    place = uv;
    height = abs(normal.y);
    instance = gl_InstanceIndex;
    gl_Position = frame.camera * vec4(position + 3.0 * vec3(gl_InstanceIndex % 5 - 2, 0, gl_InstanceIndex / 5 - 2), 1);
}
