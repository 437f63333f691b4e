#version 450
// No derivative depends on the written buffer, although a function and a loop serve both.
layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) buffer Pixels { float values[]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

float twice(float x) { return x + x; }

void main() {
    uint own = uint(gl_FragCoord.y) * 8u + uint(gl_FragCoord.x);
    float total = twice(values[own]);
    for (int i = 0; i < 3; i++) {
        if (total > 1.0) break;
        total += 0.5;
    }
    if (total > 0.0) values[own + 64u] = total;
    color = total * texture(albedo, vec2(twice(uv.x), uv.y));
}
