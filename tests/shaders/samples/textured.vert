#version 450
// One vertex shader in each generation of GLSL: attributes, varyings, a block and the instance index.
// @targets glsl120 glsl150 glsl410 essl100 essl300 hlsl30 hlsl40
// @show-all
layout(binding = 0) uniform Camera { mat4 view_projection; vec4 offsets[2]; } camera;
layout(location = 0) in vec3 position;
layout(location = 2) in vec2 texcoord;
layout(location = 1) out vec2 uv;

void main() {
    gl_Position = camera.view_projection * vec4(position, 1.0) + camera.offsets[gl_InstanceIndex % 2];
    uv = texcoord;
}
