#version 450
// Switches with fall-through, shared labels, a default in the middle, an early break and a continue.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @optimize
layout(location = 0) out vec4 color;

float classify(uint kind) {
    switch (kind) {
    case 0u: return 0.5;
    case 3u: case 4u: return 1.5;
    }
    return 2.5;
}

void main() {
    int pixel = int(gl_FragCoord.x) + 8 * int(gl_FragCoord.y);
    color = vec4(classify(uint(gl_FragCoord.x)), 0.0, 0.0, 0.0);
    switch (int(gl_FragCoord.x)) {
    case 1: color.y += 1.0;
    case 2: color.y += 2.0; break;
    default: color.y += 4.0;
    case 5:
        if (pixel > 30) break;
        color.y += 8.0;
    case 7: color.y += 16.0;
    }
    for (int step = 0; step < 4; step++) {
        switch (step + int(gl_FragCoord.y)) {
        case 2: continue;
        case 4: color.z += 1.0; break;
        }
        color.w += float(step);
    }
}
