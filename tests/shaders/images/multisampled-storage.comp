#version 450
// Arrays of multisampled storage images.
// @targets vulkan glsl450 hlsl67
// @skip all: the harness cannot fill a multisampled image
layout(local_size_x = 1) in;
layout(binding = 0, rgba8) uniform image2DMSArray image;

void main() {
    imageStore(image, imageSize(image) - 1, imageSamples(image) - 1, imageLoad(image, ivec3(0), 1));
}
