// A format that ES lacks gets four channels, and an image with no format takes one from an option.
// @targets vulkan essl310
// @refuse essl310: unsupported
// @with formats essl310 glsl430 hlsl50: --storage-format 0:2:rgba32f
#version 450
layout(local_size_x = 8, local_size_y = 4) in;
layout(binding = 0, rg32f) uniform readonly image2D source;
layout(binding = 1, rg32f) uniform writeonly image2D pairs;
layout(binding = 2) uniform writeonly image2D whole;

void main() {
    ivec2 place = ivec2(gl_LocalInvocationID.xy);
    vec4 texel = imageLoad(source, place);
    imageStore(pairs, place, texel.yxwz);
    imageStore(whole, place, texel);
}
