// An array with no length, and an index that differs within a quad: one element is sampled, at the right level.
// @targets vulkan glsl450 hlsl50 hlsl60
// @refuse glsl450 hlsl50: array-length
// @with length glsl330 glsl450 essl300 hlsl50: --array-length 1:0:4
// @with allowed glsl450 hlsl50: --allow array-length
// @with bytecode hlsl50: --unbounded-length 4
// @with handles glsl450: --extensions GL_ARB_bindless_texture
// @with first-lane glsl450: --extensions GL_ARB_bindless_texture,GL_ARB_shader_ballot,GL_ARB_gpu_shader_int64
// @with heap hlsl66: --heap-array 1:0:2
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 1, binding = 0) uniform sampler2D maps[];
layout(location = 0) out vec4 colour;

void main() {
    int index = (int(gl_FragCoord.x) + 2 * int(gl_FragCoord.y)) & 3;
    colour = texture(maps[nonuniformEXT(index)], gl_FragCoord.xy * vec2(0.125, 0.25) + 0.01);
}
