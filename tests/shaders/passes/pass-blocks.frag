// A block of varyings becomes a variable for each member.
// @targets glsl450
#version 450
layout(location = 0) in Surface { vec4 colour; float shade; } surface;
layout(location = 0) out vec4 o;
void main() {
    o = surface.colour * surface.shade;
}
