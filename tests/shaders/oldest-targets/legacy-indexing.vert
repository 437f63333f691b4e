#version 450
// A vertex shader may index uniforms freely in WebGL 1, but nothing else. Its integer attributes become floats.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @integers 0 3
// @with compact glsl120 essl100 glsl330: --compact
layout(binding = 0) uniform Skeleton { mat4 bones[4]; };
layout(location = 0) in vec4 position;
layout(location = 1) in uvec2 joints;
layout(location = 3) in int channel;
layout(location = 0) out vec4 color;
layout(location = 1) flat out ivec2 ids;

void main() {
    gl_Position = bones[joints.x] * position + bones[joints.y][channel];
    color = vec4(0.0);
    color[channel] = position[joints.y];
    ids = ivec2(joints.x + 4u * joints.y, -channel);
}
