#version 450
// `FragCoord.w` is the reciprocal of w, facing is a boolean, and a written depth replaces the interpolated one.
// @also glsl150 glsl410 essl300
layout(location = 0) out vec4 coord;
layout(location = 1) out uint facing;

void main() {
    coord = gl_FragCoord;
    facing = gl_FrontFacing ? 1u : 2u;
    gl_FragDepth = gl_FragCoord.z * gl_FragCoord.w;
}
