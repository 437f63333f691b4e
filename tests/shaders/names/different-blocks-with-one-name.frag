// The two stages have different blocks of one name, which OpenGL would not link.
// @targets glsl140 glsl330 essl100
#version 450
layout(set = 0, binding = 1) uniform Params { vec4 tint; } params;
layout(location = 0) out vec4 colour;

void main() {
    colour = params.tint;
}
