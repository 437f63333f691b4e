// The stages give one thing two names and precisions, and two things one name.
// @draws vulkan hlsl60 glsl330 glsl450 essl300 essl320
// @links glsl120 essl100
// @links hlsl50 hlsl60
#version 450

struct Point {
    mediump vec3 at;
};

layout(set = 0, binding = 0) uniform Block {
    mat4 camera;
    Point eye;
    Point count;
};

layout(set = 1, binding = 0) uniform Data {
    float ambient;
} data;
layout(set = 1, binding = 1) uniform mediump texture2D image;
layout(set = 1, binding = 2) uniform sampler nearest;

layout(push_constant) uniform Push {
    float time;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 data_shininess;
layout(location = 2) in vec2 haze;

layout(location = 0) out vec4 color;

void main() {
    float texel = textureLod(sampler2D(image, nearest), vec2(0.45), 0.0).x;
    color = vec4(haze * texel, data.ambient + time * dot(data_shininess, count.at), eye.at.x);
    gl_Position = camera * vec4(position + 3.0 * vec3(gl_InstanceIndex % 5 - 2, 0, gl_InstanceIndex / 5 - 2), 1);
}
