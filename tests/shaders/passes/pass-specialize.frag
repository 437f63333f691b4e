// A function that takes an image is copied for each image.
// @targets glsl450
#version 450
layout(binding = 0) uniform sampler2D day;
layout(binding = 1) uniform sampler2D night;
layout(location = 0) out vec4 o;
vec4 corner(sampler2D picture) {
    return texelFetch(picture, ivec2(0), 0);
}
void main() {
    o = corner(day) + corner(night);
}
