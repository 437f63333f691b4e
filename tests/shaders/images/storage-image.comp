#version 450
// Images are typed by format and access, and a size query needs a support function in HLSL.
// @targets essl310 hlsl50
layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 0, rgba8) uniform readonly image2D source;
layout(binding = 1, r32f) uniform writeonly image2D luminance;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec3 mirrored = imageLoad(source, imageSize(source) - 1 - pixel).rgb;
    imageStore(luminance, pixel, vec4(dot(mirrored, vec3(0.25, 0.625, 0.125))));
}
