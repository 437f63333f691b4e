// The module-scope variables are sorted into resources, ports and the rest.
// @targets glsl450
#version 450
layout(binding = 0) uniform Data { vec4 tint; };
layout(location = 0) out vec4 o;
vec4 colour;
void main() {
    colour = tint;
    o = colour;
}
