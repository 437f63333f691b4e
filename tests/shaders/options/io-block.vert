// Before 4.40, the location of a block needs an extension.
// @targets glsl430 glsl330 essl310
// @flags: --io-blocks
// @skip glsl330: the harness captures outputs by their locations, which the block does not keep
#version 450
layout(location = 0) out V { vec2 uv; } v;
void main() { v.uv = vec2(1.0); gl_Position = vec4(0.0); }
