// Early tests leave a written depth with no effect, and ES rejects the pair.
// @targets vulkan essl310 hlsl50
#version 450
layout(early_fragment_tests) in;
layout(location = 0) out vec4 colour;

void main() {
    gl_FragDepth = 0.25;
    colour = vec4(gl_FragDepth);
}
