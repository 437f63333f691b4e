#version 450
// A two-channel image is read and written; the missing channels read as 0 and 1.
// @refuse essl310: unsupported (ES has no two-channel image formats)
layout(local_size_x = 4) in;
layout(binding = 0, rg32f) uniform image2D flow;

void main() {
    ivec2 pixel = ivec2(gl_LocalInvocationID.x, 1);
    vec4 texel = imageLoad(flow, pixel);
    imageStore(flow, pixel, texel.yxxx + texel.zwww);
}
