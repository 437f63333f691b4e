#version 450
// The integer functions of GLSL 4.00 and ES 3.10, in the versions before them.
// @targets vulkan glsl130 glsl150 glsl330 glsl410 essl300 hlsl40
// @with core glsl330 glsl400: --no-extensions
layout(binding = 0) uniform Operands { uvec4 values[8]; };
layout(location = 0) out uvec4 fields;
layout(location = 1) out ivec4 counts;
layout(location = 2) out uvec4 carries;
layout(location = 3) out uvec4 products;

void main() {
    uvec4 value = values[int(gl_FragCoord.x)];
    int offset = int(gl_FragCoord.y) * 4, count = int(gl_FragCoord.x) * (32 - offset) / 7;
    fields = uvec4(bitfieldExtract(value.x, offset, count), bitfieldExtract(int(value.y), offset, count),
        bitfieldInsert(value.z, value.w, offset, count), bitfieldReverse(value.x));
    counts = ivec4(bitCount(value.x), findLSB(value.y << offset), findMSB(value.z >> offset), findMSB(int(value.w)));
    uint carry, borrow;
    carries.xy = uvec2(uaddCarry(value.x, value.y, carry), usubBorrow(value.z, value.w, borrow));
    carries.zw = uvec2(carry, borrow);
    int high, low;
    umulExtended(value.x, value.y, products.x, products.y);
    imulExtended(int(value.z), int(value.w), high, low);
    products.zw = uvec2(high, low);
}
