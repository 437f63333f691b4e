#version 450
// Loops that WebGL 1 does not take as they are: while, do-while, a uniform bound, a changed counter, and a return.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @integers 2 9
// @optimize
layout(binding = 0) uniform Limits { int count; };
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

int root(int square) {
    for (int guess = 0;; guess++) {
        if (guess * guess >= square) return guess;
    }
}

void main() {
    int pixel = int(gl_FragCoord.x) + 8 * int(gl_FragCoord.y);
    first = second = vec4(0.0);
    int rest = pixel;
    while (rest > 0) {
        rest /= 2;
        first.x += 1.0;
    }
    do {
        first.y += 3.0;
        if (first.y == 6.0) continue;
        first.y += 1.0;
    } while (first.y < float(pixel));
    for (int index = 0; index < count; index++) first.z += float(index);
    for (int index = 0; index < 20; index++) {
        if (index == pixel) index += 5;
        first.w += float(index);
    }
    int last;
    for (last = 10; last > 0; last -= 3) {
        for (int inner = last; inner < pixel; inner += 7) second.x += 1.0;
    }
    for (float angle = 0.5; angle <= 2.0; angle += 0.5) second.y += angle;
    second.zw = vec2(last, root(pixel));
}
