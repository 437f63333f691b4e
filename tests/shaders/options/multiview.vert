#version 450
#extension GL_EXT_multiview : require
// The view index, which OpenGL has only with a number of views.
// @targets vulkan hlsl61
// @with two-views essl300: --view-count 2
// @skip essl300+two-views webgl2+two-views: the harness draws a single view
layout(binding = 0) uniform Eyes { mat4 projections[2]; };
layout(location = 0) in vec4 position;

void main() {
    gl_Position = projections[gl_ViewIndex] * position;
}
