// Separate arrays of images and of samplers, and an array that only constants index, which needs no option.
// @targets vulkan hlsl60
// @with length glsl450 essl300 hlsl50: --array-length 0:0:4
// @with handles glsl450: --extensions GL_ARB_bindless_texture
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 0) uniform texture2D images[];
layout(set = 1, binding = 0) uniform sampler samplers[2];
layout(set = 2, binding = 0) uniform sampler2D few[];
layout(location = 0) out vec4 colour;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 uv = gl_FragCoord.xy * 0.25 + 0.01;
    colour = textureLod(nonuniformEXT(sampler2D(images[nonuniformEXT(pixel.x & 3)], samplers[nonuniformEXT(pixel.y & 1)])), uv, 1.0);
    colour += textureLod(few[1], uv, 0.0);
}
