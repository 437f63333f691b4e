#version 450
#extension GL_ARB_post_depth_coverage : require
// Coverage after the depth test.
// @targets vulkan glsl450
// @samples 4
layout(early_fragment_tests, post_depth_coverage) in;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(gl_SampleMaskIn[0]);
}
