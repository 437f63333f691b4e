// A mode that only subgroup operations could notice is dropped.
// @targets glsl450
// @skip validation: Debian 12's spirv-val predates the extension
// @skip reference: lavapipe lacks the extension
// @input 0.0 u32 3 0
// @expect 0.0 u32 3 3
#version 450
#extension GL_EXT_maximal_reconvergence : require
layout(binding = 0) buffer Data { uint a, b; };
void main() [[maximally_reconverges]] {
    b = a;
}
