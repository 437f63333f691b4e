// Chromium rejects a variable of 128 KiB, and FXC has no registers for one.
// @targets webgl1 webgl2 hlsl50 glsl450
// @refuse webgl1 webgl2 hlsl50: unsupported
// @skip all: llvmpipe takes minutes over such an array
#version 450
layout(set = 0, binding = 0) uniform Choice { int index; };
layout(location = 0) out vec4 colour;

vec4 scratch[8192];

void main() {
    scratch[index & 8191] = vec4(1.0);
    colour = scratch[index & 8191];
}
