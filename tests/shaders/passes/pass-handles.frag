// OpenGL combines an image with its sampler.
// @targets glsl450
#version 450
layout(binding = 0) uniform texture2D picture;
layout(binding = 1) uniform sampler nearest;
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    o = texture(sampler2D(picture, nearest), v.xy);
}
