// A shader that reads the position gives up its bound on depth, with which Direct3D would move the position to the centroid.
// @targets hlsl50
// @samples 4
#version 450
layout(depth_greater) out float gl_FragDepth;
layout(location = 0) out vec2 colour;
void main() {
    colour = gl_FragCoord.xy;
    gl_FragDepth = gl_FragCoord.z + 0.125;
}
