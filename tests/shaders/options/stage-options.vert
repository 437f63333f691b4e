#version 450
// A kept block, a separable program, another next stage and header lines.
// @targets
// @with blocks glsl450: --io-blocks
// @with separable glsl410: --separate-shader-objects
// @with before-geometry glsl330: --next-stage geom --header-line '// Made by a tool' --header-line '#define QUALITY 2'
layout(location = 0) in vec4 position;
layout(location = 0) out Surface { vec2 uv; float depth; } surface;

void main() {
    gl_Position = position;
    surface.uv = position.xy;
    surface.depth = position.z;
}
