// The stages pick different elements of an array that has no length, and have to declare it alike.
// @links glsl330 glsl450 essl300 hlsl50
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D maps[];

void main() {
    gl_Position = textureLod(maps[1], vec2(0), 0.0);
}
