// For FXC, a normalised texel gets a plain variable.
// @targets hlsl50
#version 450
layout(binding = 0) buffer Data { vec4 a; };
layout(binding = 1, rgba8) uniform image2D picture;
void main() {
    a = imageLoad(picture, ivec2(1));
}
