// Direct3D fetches from an integer texture itself, so it has to be told how the sampler addresses it.
// @targets hlsl50 hlsl67
// @refuse hlsl50: integer-sampling
// @with given hlsl40 hlsl50: --address-mode clamp
#version 450
layout(binding = 2) uniform usampler2D ids;
layout(location = 0) in vec2 uv;
layout(location = 0) out uvec4 result;

void main() {
    result = textureLod(ids, uv * 5.0 - 2.0, 1.0);
}
