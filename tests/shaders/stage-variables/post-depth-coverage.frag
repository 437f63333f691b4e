// Direct3D's coverage is from before the depth test.
// @targets glsl450 hlsl50
// @refuse hlsl50: post-depth-coverage
// @skip all: the harness has no depth test that a sample fails
#version 450
#extension GL_ARB_post_depth_coverage : require
layout(post_depth_coverage) in;
layout(location = 0) out uint colour;
void main() { colour = gl_SampleMaskIn[0]; }
