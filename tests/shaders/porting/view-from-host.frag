// The host supplies the view index, and a plain derivative stands for a fine one.
// @targets glsl130 hlsl50
// @flags: --allow coarse-derivatives
// @with host essl300 hlsl61: --view-per-draw
#version 450
#extension GL_EXT_multiview : require
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(gl_ViewIndex + 1, dFdxFine(gl_FragCoord.x * 3.0), fwidthFine(gl_FragCoord.y), 1);
}
