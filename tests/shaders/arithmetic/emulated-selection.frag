#version 450
// Selection between integer and boolean vectors, swizzles of scalars, and a switch on an unsigned selector.
// @targets vulkan glsl130 glsl150 glsl330 glsl410 essl300
// @with core glsl330 glsl400: --no-extensions
layout(binding = 0) uniform Operands { ivec4 first; uvec4 second; };
layout(location = 0) out ivec4 chosen;
layout(location = 1) out vec4 spread;

void main() {
    bvec4 mask = lessThan(gl_FragCoord.xyxy, vec4(2.0, 3.0, 5.0, 6.0));
    chosen = mix(first, ivec4(mix(second, second.wzyx, mask.wzyx)), mix(mask, not(mask), mask.yxwz));
    spread = gl_FragCoord.x.xxxx;
    switch (uint(gl_FragCoord.y)) {
    case 1u: spread.y = 0.0; break;
    case 0x80000000u: spread.z = 0.0;
    case 2u: break;
    }
}
