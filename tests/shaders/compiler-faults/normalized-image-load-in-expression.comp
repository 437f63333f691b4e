// FXC rejects an expression that mixes a normalised texel with a plain float.
// @targets hlsl50 hlsl60
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8_snorm) uniform image2D mask;
layout(binding = 1, rgba8) uniform image2D colour;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    bool marked = imageLoad(mask, at).x > 0.5;
    imageStore(colour, at, marked ? vec4(1.0) : imageLoad(colour, at) * 0.5);
}
