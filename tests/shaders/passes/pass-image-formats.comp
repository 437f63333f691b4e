// Direct3D reads an image with no format through a shader resource view.
// @targets hlsl50
#version 450
#extension GL_EXT_shader_image_load_formatted : require
layout(binding = 0) buffer Data { vec4 a; };
layout(binding = 1) readonly uniform image2D picture;
void main() {
    a = imageLoad(picture, ivec2(1));
}
