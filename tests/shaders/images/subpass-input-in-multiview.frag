// Each view reads its own layer of an input attachment.
// @targets essl300 hlsl61
// @flags: --view-count 2
// @skip all: the harness draws one view
#version 450
#extension GL_EXT_multiview : require
layout(input_attachment_index = 0, set = 0, binding = 0) uniform subpassInput scene;
layout(location = 0) out vec4 colour;

void main() {
    colour = subpassLoad(scene) + vec4(gl_ViewIndex);
}
