#version 450
// A read is widened to four components and a write narrowed to the format's, with normalised formats scaled.
layout(local_size_x = 4, local_size_y = 4) in;

layout(binding = 0) buffer Outputs { vec4 r[16][3]; };
layout(binding = 1, r32f) uniform image2D single;
layout(binding = 2, rgba8) uniform readonly image2D unormIn;
layout(binding = 3, rgba8) uniform writeonly image2D unormOut;
layout(binding = 4, rgba8_snorm) uniform readonly image2D snormIn;
layout(binding = 5, rgba32i) uniform writeonly iimage2D integers;

void main() {
    uint i = gl_LocalInvocationIndex;
    ivec2 pixel = ivec2(gl_LocalInvocationID.xy);
    r[i][0] = imageLoad(single, pixel);
    r[i][1] = imageLoad(unormIn, pixel);
    r[i][2] = imageLoad(snormIn, pixel);
    imageStore(single, pixel, r[i][2].wzyx);
    imageStore(unormOut, pixel, r[i][1].gbar);
    imageStore(integers, pixel, ivec4(pixel, -pixel));
}
