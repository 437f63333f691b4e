#version 450
// The integer forms of min, max, clamp, abs, sign and mix, and comparisons and selections of vectors.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @integers 0 60
layout(binding = 0) uniform Operands { ivec4 values; uvec4 limits; };
layout(location = 0) out vec4 scalars;
layout(location = 1) out vec4 vectors;
layout(location = 2) out vec4 chosen;

void main() {
    int pixel = int(gl_FragCoord.x) + 8 * int(gl_FragCoord.y);
    scalars = vec4(min(pixel, values.x), max(uint(pixel), limits.x), abs(pixel - 30), sign(pixel - 30));
    vectors = vec4(clamp(values - pixel, -10, 10) + abs(values - pixel) + ivec4(min(limits, uint(pixel))));
    bvec4 below = lessThan(uvec4(pixel), limits);
    chosen = vec4(mix(values, -values, below)) + mix(vec4(0.25), vec4(0.5), not(below));
}
