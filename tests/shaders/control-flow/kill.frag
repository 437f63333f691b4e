#version 450
// `OpKill` stops the invocation: the loop has no other way out for it, and nothing later is written, even by a caller.
// @optimize
// @also glsl400
layout(binding = 0) buffer Marks { uvec2 marks[64]; };
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 color;

uint countdown(uint pixel) {
    for (uint n = pixel;; n -= 3u) {
        if (n == 0u || n == 1u) return n;
        if (n == 2u) discard;
    }
}

void main() {
    uint pixel = uint(gl_FragCoord.y) * 8u + uint(gl_FragCoord.x);
    marks[pixel].x = 1u;
    uint remainder = countdown(pixel);
    marks[pixel].y = remainder;
    color = tint;
}
