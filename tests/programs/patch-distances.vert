// A control stage writes more clip distances than the next stage reads.
// @draws vulkan glsl410 glsl450
#version 450

struct Camera { mat4 transform; };
layout(set = 0, binding = 0) uniform Frame {
    Camera camera;
} frame;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out float weights[3];

vec4 place(vec3 local) {
    return frame.camera.transform * vec4(local + 3.0 * vec3(gl_InstanceIndex % 5 - 2, 0, gl_InstanceIndex / 5 - 2), 1);
}

void main() {
    weights = float[](0.5 * abs(normal.y), uv.x, uv.y);
    gl_Position = place(position);
}
