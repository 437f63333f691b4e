#version 450
// Fine and coarse derivatives; HLSL has no `fwidth` of either kind.
// @targets vulkan glsl450 hlsl50 hlsl60
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 fine;
layout(location = 1) out vec4 coarse;

void main() {
    float product = uv.x * uv.y;
    fine = vec4(dFdxFine(product), dFdyFine(product), fwidthFine(uv * product));
    coarse = vec4(dFdxCoarse(product), dFdyCoarse(product), fwidthCoarse(uv * product));
}
