// Operations on bits and divisions are exact up to the ends of the range that a float holds.
// @targets glsl120 essl100 hlsl30
// @integers -8000000 8000000
// @tolerance 0
#version 450
layout(binding = 0) uniform Given { ivec4 given[8]; };
layout(location = 0) out vec4 bits;
layout(location = 1) out vec4 quotients;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) & 7;
    ivec4 numbers = given[pixel.x];
    int x = numbers.x, y = numbers.y + pixel.y, divisor = (numbers.z & 1023) + pixel.y + 1;
    bits = vec4(x & y >> 1, x >> 1 ^ y >> 2, x >> pixel.y * 3, (y & 255) << pixel.y * 2);
    quotients = vec4(x / divisor, abs(x) % divisor, x / 3, abs(numbers.w) / (pixel.y + 1));
}
