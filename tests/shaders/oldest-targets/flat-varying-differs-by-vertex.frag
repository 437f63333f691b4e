// The oldest targets interpolate every varying, which only for points cannot matter.
// @targets glsl130 essl100 hlsl30
// @refuse essl100 hlsl30: flat-interpolated
// @with points essl100: --topology points
#version 450
layout(location = 0) flat in vec4 shade;
layout(location = 0) out vec4 colour;

void main() {
    colour = shade;
}
