// Each wave has an id of its own, however invocations are dealt to waves.
// @targets hlsl60
#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer B { uint ids[]; };
void main() { if (subgroupElect()) ids[gl_SubgroupID] = gl_NumSubgroups; }
