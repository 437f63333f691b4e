// The two stages have different descriptors of one name, which OpenGL would take for one uniform.
// @targets glsl330 essl300
#version 450
layout(set = 0, binding = 1) uniform sampler2D map;
layout(location = 0) in vec4 height;
layout(location = 0) out vec4 colour;

void main() {
    colour = height + texture(map, vec2(0.5));
}
