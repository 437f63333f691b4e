// Shader model 3 need not have an infinity.
// @targets hlsl30
// @refuse hlsl30: non-finite
// @with allowed hlsl30: --allow non-finite
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

void main() {
    o = min(v, uintBitsToFloat(0x7f800000u));
    o.w = v.w > 1e30 ? uintBitsToFloat(0xff800000u) : v.z > 1e30 ? uintBitsToFloat(0x7fc00000u) : v.w;
}
