#version 450
// `OpTerminateInvocation` stops the invocation, also from a switch in a loop, and what it wrote before stays.
// @spirv 1.6
#extension GL_EXT_terminate_invocation : require
layout(binding = 0) buffer Marks { uint trips[64]; };
layout(location = 0) out vec4 color;

void main() {
    uint pixel = uint(gl_FragCoord.y) * 8u + uint(gl_FragCoord.x);
    for (uint k = 0u; k < 4u; k++) {
        trips[pixel] = k;
        switch ((pixel + k) % 7u) {
        case 0u: terminateInvocation;
        case 1u: k++;
        }
    }
    color = vec4(pixel);
}
