// A flat member of a block needs the first vertex to provoke, as a flat variable does.
// @targets glsl450
#version 450
layout(location = 0) in Surface { flat vec4 shade; } surface;
layout(location = 0) out vec4 colour;

void main() {
    colour = surface.shade;
}
