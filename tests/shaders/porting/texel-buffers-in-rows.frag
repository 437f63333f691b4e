// Texel buffers, and a storage image that is only read, on WebGL 2.
// @targets vulkan glsl130 essl300
#version 450
layout(binding = 0) uniform samplerBuffer weights;
layout(binding = 1, rgba32ui) uniform readonly uimageBuffer numbers;
layout(binding = 2, rgba32f) uniform readonly image2D picture;
layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 counts;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int index = pixel.x + 8 * pixel.y;
    colour = texelFetch(weights, index) + imageLoad(picture, pixel);
    counts = imageLoad(numbers, 63 - index) + uvec4(textureSize(weights), imageSize(numbers), imageSize(picture));
}
