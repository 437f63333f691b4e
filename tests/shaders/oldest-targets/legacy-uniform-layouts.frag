#version 450
#extension GL_EXT_scalar_block_layout : require
// Blocks with nested structs, arrays, explicit offsets and either majorness, as plain uniforms or as blocks.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @also glsl140
// @integers -50 50
// @with loose glsl450 essl300: --uniform-blocks loose
// @with flat glsl330 essl300: --uniform-blocks flat
// @with compact glsl120 essl100 glsl330: --compact
struct Inner { vec2 uv; int layer; };
struct Outer { Inner inners[2]; mat2 turn; };
layout(set = 1, binding = 2) uniform Nested { float lead; Outer outers[2]; layout(offset = 256) ivec3 late; } nested;
layout(binding = 0, scalar) uniform Tight { vec3 points[3]; layout(row_major) mat3 frame; float weights[3]; };
layout(push_constant) uniform Push { layout(offset = 16) vec2 shifts[2]; bool mirrored; float lead; } push;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main() {
    Outer outer = nested.outers[1];
    first = vec4(outer.turn * outer.inners[1].uv, outer.inners[0].layer + nested.late.z, nested.lead + push.lead);
    second = vec4(frame * points[2] + frame[1], weights[2]) + push.shifts[1].xyxy * (push.mirrored ? -1.0 : 1.0);
}
