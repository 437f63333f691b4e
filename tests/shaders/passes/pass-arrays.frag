// An array of images gets the length that its indices need.
// @targets glsl450
// @skip all: the harness would have to fill 1,024 images
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D maps[1024];
layout(location = 0) out vec4 colour;
void main() { colour = textureLod(maps[2], vec2(0.3), 0.0); }
