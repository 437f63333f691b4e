#version 450
// The harness changes the literal in this shader's translations, and expects to notice in the pixels.
// @also glsl110 glsl120 glsl130 glsl140 glsl150 glsl330 glsl400 glsl410 glsl420 glsl430 glsl440 glsl460
// @also essl100 essl300 essl320
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(tint.rgb, tint.a * 1234.0);
}
