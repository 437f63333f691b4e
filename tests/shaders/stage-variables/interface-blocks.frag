#version 450
// Members of an input block have interpolation qualifiers of their own, and a struct input can be copied whole.
// @also glsl150 glsl410 essl300
// @with blocks glsl450 essl320: --io-blocks
// @with separable glsl330 glsl450 essl310: --separate-shader-objects
struct Surface { vec3 normal; vec2 uv; };

layout(location = 0) in Varyings { vec4 color; flat uint id; mat2 turn; } block;
layout(location = 4) in Surface surface;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main() {
    Surface copy = surface;
    first = block.color + float(block.id);
    second = vec4(block.turn * copy.uv, copy.normal.xz);
}
