// An array of fixed length keeps its registers, and the unbounded one moves. DXC crashes on a non-uniform index that
// folds to a constant.
// @targets hlsl51 hlsl60
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D all_pictures[];
layout(binding = 1) uniform sampler2D some[2];
layout(binding = 2) uniform Data { vec4 tint; } data[];
layout(location = 0) flat in int which;
layout(location = 0) out vec4 o;

void main() {
    int first[2] = int[](0, which);
    o = texture(all_pictures[nonuniformEXT(which & 1)], vec2(0)) + texture(some[1], vec2(0)) + data[nonuniformEXT(first[0])].tint;
}
