// A hash wraps by design, and the oldest targets do not wrap.
// @targets glsl130 essl100 hlsl30
// @refuse essl100: integer-range
// @refuse hlsl30: unsupported (no float holds the constant)
#version 450
layout(set = 0, binding = 0) uniform Seed { int seed; };
layout(location = 0) out vec4 colour;

void main() {
    int next = seed * 1103515245 + 12345;
    colour = vec4(float(next & 255) / 255.0, 0.0, 0.0, 1.0);
}
