// An unsigned integer that wraps below zero is held as a negative one, and still reads as unsigned.
// @targets glsl110 glsl120 essl100 hlsl30
// @tolerance 0
#version 450
layout(location = 0) out vec4 order;
layout(location = 1) out vec4 parts;

void main() {
    uvec2 wrapped = uvec2(gl_FragCoord.xy) - 4u;
    uint x = wrapped.x, y = wrapped.y;
    order = vec4(float(x < y) + 2.0 * float(x >= 2u), min(x, 2u), clamp(y, 1u, 5u), int(max(x, y)));
    parts = vec4(x % 7u, y >> 28, float(x), float(lessThan(wrapped, uvec2(3u)).y));
}
