// Where the target has no clip distances, a varying carries them to the fragment stage.
// @draws vulkan essl300 essl320 hlsl50
// @links glsl120 essl100
#version 450

layout(set = 0, binding = 0) uniform Frame {
    mat4 camera;
} frame;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec4 tint;

vec4 place(vec3 local) {
    return frame.camera * vec4(local + 3.0 * vec3(gl_InstanceIndex % 5 - 2, 0, gl_InstanceIndex / 5 - 2), 1);
}

void main() {
    tint = vec4(abs(normal.xy), uv);
    gl_ClipDistance[0] = position.y + 0.3;
    gl_ClipDistance[1] = 0.8 - uv.x;
    gl_Position = place(position);
}
