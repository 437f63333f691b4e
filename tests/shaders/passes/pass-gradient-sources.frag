// For FXC, an image that a derivative depends on is not an unordered-access view.
// @targets hlsl50
#version 450
layout(binding = 0, rgba32f) uniform image2D heights;
layout(location = 0) out vec4 o;
void main() {
    o = dFdxFine(imageLoad(heights, ivec2(gl_FragCoord.xy)));
}
