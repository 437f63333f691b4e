// Only the fragment stage says how to interpolate, and the stages disagree on signs and on how components are packed.
// @draws vulkan glsl330 glsl410 glsl450 essl300 essl320
// @links hlsl50 hlsl60
#version 450

layout(set = 0, binding = 0) uniform Frame {
    mat4 camera;
} frame;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec2 provoked;
layout(location = 1) out int number;
layout(location = 2) flat out vec2 interpolated;
layout(location = 3) out vec4 whole;
layout(location = 4, component = 0) out float low;
layout(location = 4, component = 1) out vec2 high;
layout(location = 5) out mat2 square;

vec4 place(vec3 local) {
    return frame.camera * vec4(local + 3.0 * vec3(gl_InstanceIndex % 5 - 2, 0, gl_InstanceIndex / 5 - 2), 1);
}

void main() {
    provoked = 0.5 + 0.5 * position.xy;
    number = gl_InstanceIndex;
    interpolated = uv;
    whole = vec4(normal, uv.x);
    low = uv.y;
    high = normal.zx;
    square = mat2(uv, normal.xy);
    gl_Position = place(position);
}
