// An array goes into a geometry stage, which takes it apart where the target has no arrays of arrays.
// @draws vulkan glsl150 glsl330 glsl430 essl320
// @links hlsl50
#version 450

layout(set = 0, binding = 0) uniform Frame {
    mat4 camera;
} frame;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec2 layers[2];

vec4 place(vec3 local) {
    return frame.camera * vec4(local + 3.0 * vec3(gl_InstanceIndex % 5 - 2, 0, gl_InstanceIndex / 5 - 2), 1);
}

void main() {
    layers = vec2[](abs(normal.xy), uv);
    gl_Position = place(position);
}
