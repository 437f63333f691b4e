#version 450
// Each qualifier changes the value, since the triangles are in perspective and cover some pixels only in part.
// @samples 4
// @also glsl330 glsl410
layout(location = 0) in vec2 plain;
layout(location = 1) noperspective in vec2 screen;
layout(location = 2) centroid in vec2 inside;
layout(location = 3) flat in vec2 constant;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main() {
    first = vec4(plain, screen);
    second = vec4(inside, constant);
}
