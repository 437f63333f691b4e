// A buffer's texture takes one of 16 slots, and each of two samplers doubles the images, so 7 images are left.
// @targets vulkan
// @with allowed essl300: --allow array-length
// @with rows-only essl300: --allow array-length --storage-buffers buffer-textures
// @refuse essl300+rows-only: unsupported
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2D maps[];
layout(binding = 1) uniform sampler filters[];
layout(binding = 2) readonly buffer Choices { uint choices[]; };
layout(location = 0) out vec4 colour;

void main() {
    uint choice = choices[int(gl_FragCoord.x) & 3];
    colour = textureLod(nonuniformEXT(sampler2D(maps[choice & 3u], filters[choice >> 2 & 1u])), vec2(0.5), 0.0);
}
