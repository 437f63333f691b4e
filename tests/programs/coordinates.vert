// Returns in two places, and puts some boxes through the near plane. The fragment stage shows all that has a direction.
// @draws vulkan hlsl60 glsl330 glsl450 essl300
// @links glsl120 essl100
// @links hlsl50 hlsl60
#version 450

layout(set = 0, binding = 0) uniform Frame {
    mat4 camera;
} frame;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec2 surface;

vec4 place(vec3 local) {
    return frame.camera * vec4(local + 3.0 * vec3(gl_InstanceIndex % 5 - 2, 0, gl_InstanceIndex / 5 - 2), 1);
}

void main() {
    surface = uv + normal.xy;
    gl_Position = place(position);
    if (gl_InstanceIndex < 10) {
        return;
    }
    gl_Position.z -= 17.0;
}
