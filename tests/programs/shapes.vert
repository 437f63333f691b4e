// The two stages cut the same locations into different variables.
// @draws vulkan hlsl60 glsl330 glsl410 glsl450 essl300 essl320
// @links glsl120 essl100
// @links hlsl50 hlsl60
#version 450

layout(set = 0, binding = 0) uniform Frame {
    mat4 camera;
} frame;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out mat3 basis;
layout(location = 3) out vec2 first;
layout(location = 4) out vec2 second;
layout(location = 5) out Surface {
    vec4 wide;
    float height;
} surface;
layout(location = 7) out vec4 unread;
layout(location = 8) invariant out vec2 steady;
layout(location = 9) out vec3 mistaken;

vec4 place(vec3 local) {
    return frame.camera * vec4(local + 3.0 * vec3(gl_InstanceIndex % 5 - 2, 0, gl_InstanceIndex / 5 - 2), 1);
}

void main() {
    basis = mat3(normal, position, vec3(uv, 0.5));
    first = uv;
    second = 1.0 - uv.yx;
    surface.wide = vec4(abs(normal), 9);
    surface.height = position.y;
    unread = vec4(1);
    steady = uv * uv;
    mistaken = normal;
    gl_Position = place(position);
}
