#version 450

layout(constant_id = 0) const float count = 0.5;

struct Place {
    vec3 xyz;
};

struct Point {
    float x;
    float y;
};

layout(set = 0, binding = 0) uniform Data {
    mat4 matrix;
    Place viewer;
    Place sun;
};

layout(set = 1, binding = 0) uniform Block {
    Point camera;
} data;
layout(set = 1, binding = 1) uniform texture2D position;
layout(set = 1, binding = 2) uniform sampler point;

layout(push_constant) uniform Push {
    layout(offset = 16) vec3 haze;
    float time;
};

layout(location = 0) in vec4 image;

layout(location = 0) out vec4 color;

void main() {
    vec3 texel = texture(sampler2D(position, point), image.xy).rgb;
    float level = count * image.z + data.camera.y / time + 0.01 * (viewer.xyz.y - image.w) + 0.1 * sun.xyz.x;
    color = vec4(texel * haze * image.xyx * level * (1.0 + data.camera.x), 1);
}
