// An array whose length is a specialisation constant needs a fixed one for a non-uniform index.
// @targets vulkan glsl450
// @refuse glsl450: unsupported
// @with length glsl450 hlsl50: --array-length 0:0:4
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(constant_id = 0) const int COUNT = 4;
layout(binding = 0) uniform sampler2D maps[COUNT];
layout(location = 0) out vec4 colour;

void main() {
    colour = texelFetch(maps[nonuniformEXT(int(gl_FragCoord.x) & 3)], ivec2(1), 0);
}
