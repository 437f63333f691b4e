#version 450
// The critical section is kept, or the shader is refused.
// @targets vulkan glsl450 hlsl60
// @skip all: Mesa's software drivers have no interlock
#extension GL_ARB_fragment_shader_interlock : require
layout(pixel_interlock_ordered) in;
layout(binding = 1, r32ui) uniform coherent uimage2D layers;

void main() {
    beginInvocationInterlockARB();
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    imageStore(layers, pixel, imageLoad(layers, pixel) * 3u + 1u);
    endInvocationInterlockARB();
}
