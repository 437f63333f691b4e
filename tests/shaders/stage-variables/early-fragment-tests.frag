#version 450
// With early tests, depth is written even for the fragments that are then discarded.
// @also glsl330 glsl420
layout(early_fragment_tests) in;
layout(location = 0) out vec4 color;

void main() {
    if (gl_FragCoord.x > 4.0)
        discard;
    color = vec4(1.0);
}
