#version 450
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_quad_control : require
#extension GL_EXT_maximal_reconvergence : require
// Votes within a quad, and the modes that say how quads and lanes stay together.
// @targets vulkan
// @skip all: lavapipe has no quad control
// @skip validation: Debian 12's spirv-val predates the extension
layout(full_quads) in;
layout(quad_derivatives) in;
layout(location = 0) in float height;
layout(location = 0) out vec2 color;

void main() [[maximally_reconverges]] {
    color = vec2(subgroupQuadAll(height > 0.5), subgroupQuadAny(height > 0.5));
}
