#version 450
// Packing, bit casts, frexp, ldexp, fma and precise, in the versions that lack some of them.
// @targets vulkan glsl150 glsl330 glsl410 essl300 hlsl40
// @with core glsl330 glsl400: --no-extensions
layout(binding = 0) uniform Operands { vec4 values[8]; uvec4 words[8]; };
layout(location = 0) out uvec4 packed_words;
layout(location = 1) out vec4 unpacked;
layout(location = 2) out vec4 parts;

void main() {
    vec4 value = values[int(gl_FragCoord.x)];
    uvec4 word = words[int(gl_FragCoord.y)];
    vec4 small = value * 0.3;
    packed_words = uvec4(packUnorm4x8(small) ^ floatBitsToUint(value.x), packSnorm4x8(small), packHalf2x16(value.xy),
        packUnorm2x16(small.xy) ^ packSnorm2x16(small.zw));
    unpacked = unpackUnorm4x8(word.x) + unpackSnorm4x8(word.y)
        + vec4(unpackHalf2x16(word.z & 0xbbffbbffu), unpackSnorm2x16(word.w) + unpackUnorm2x16(word.w));
    int exponent;
    float mantissa = frexp(value.x * 100.0, exponent);
    precise float sum = value.x * value.y + value.z;
    parts = vec4(mantissa, exponent, ldexp(value.y, exponent), fma(sum, value.w, uintBitsToFloat(0x3fc00000u + (word.x & 1u))));
}
