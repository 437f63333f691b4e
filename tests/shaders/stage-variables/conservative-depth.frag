#version 450
// A promise that depth only grows, for which HLSL wants the position interpolated in a particular way.
// @also glsl150 glsl410 essl300 hlsl40
layout(depth_greater) out float gl_FragDepth;
layout(location = 0) out vec4 color;

void main() {
    color = gl_FragCoord;
    gl_FragDepth = gl_FragCoord.z + 0.125;
}
