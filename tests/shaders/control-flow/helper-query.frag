#version 450
// The helper query is read where it stands: before the demotion it is false, and after it true. A neighbour sees
// the difference through a derivative.
// @optimize
// @targets vulkan glsl450 essl310 hlsl60
// @skip hlsl60: DXC's SPIR-V back end merges the two queries
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out vec4 color;

void main() {
    bool before = helperInvocationEXT();
    if ((uint(gl_FragCoord.x) & 1u) != 0u)
        demote;
    bool after = helperInvocationEXT();
    color = vec4(dFdx(float(after && !before)), before, after, 1.0);
}
