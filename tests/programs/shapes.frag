#version 450

layout(location = 0) in vec3 x;
layout(location = 1) in vec2 y;
layout(location = 2) in vec3 z;
layout(location = 3) in vec2 pair[2];
layout(location = 5) in mediump vec3 narrow;
layout(location = 6) in float height;
layout(location = 8) in vec2 steady;
layout(location = 9) in vec4 too_wide_but_unread;
layout(location = 12) in vec4 unfed_but_unread;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(0.2 * (x + z + narrow + vec3(y, height)) + 0.3 * vec3(pair[0].x, pair[1].y, steady.y), 1);
}
