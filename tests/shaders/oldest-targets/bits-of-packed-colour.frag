// `|` and `^` are exact on all 24 bits, where the sum of their operands would not be.
// @targets essl100 hlsl30
// @tolerance 0
// @optimize
#version 450
layout(location = 0) out vec4 colour;

void main() {
    ivec2 place = ivec2(gl_FragCoord.xy) * 31;
    int packed = (place.x & 255) * 65536 + (place.y & 255) * 256 + ((place.x + place.y) & 255);
    int inverse = packed ^ 0xffffff;
    colour = vec4(inverse & 255, (inverse >> 8) & 255, inverse >> 16, (packed | 0xff0001) & 255);
}
