// For DXC, a non-uniform index into an array of constant buffers passes through `min`.
// @targets hlsl60
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform Data { vec4 tint; } data[2];
layout(location = 0) flat in int which;
layout(location = 0) out vec4 o;
void main() {
    o = data[nonuniformEXT(which & 1)].tint;
}
