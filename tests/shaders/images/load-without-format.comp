// Direct3D has to know whether an image that is read and written is normalised. One that is only read needs no format.
// @targets hlsl50
// @refuse hlsl50: image-format
// @with unorm hlsl50: --image-format unorm
// @with allowed hlsl50: --allow image-format
// @skip all: the harness makes only images that have a format
#version 450
#extension GL_EXT_shader_image_load_formatted : require
layout(binding = 0) uniform image2D image;
layout(binding = 1) uniform image2D source;
void main() { imageStore(image, ivec2(0), imageLoad(image, ivec2(1)) + imageLoad(source, ivec2(1))); }
