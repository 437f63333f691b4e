#version 450
// Flipping the fragment's Y mirrors the four standard sample positions, and the offset of an interpolation.
// @targets
// @with flipped vulkan glsl450 essl320: --fixup flip-fragment-y
// @skip reference: the fix-up is meant to change the result
// @samples 4
// @expect 0.0 f32 0.375 0.875 0.875 0.625 0.125 0.375 0.625 0.125 1
layout(binding = 0) buffer Seen { vec2 positions[4]; float agrees; };
layout(location = 0) in float weight;
layout(location = 0) out vec4 color;

void main() {
    positions[gl_SampleID] = gl_SamplePosition;
    // Both the offset and the derivative turn round, so they still point the same way.
    float rise = interpolateAtOffset(weight, vec2(0, 0.25)) - interpolateAtOffset(weight, vec2(0, -0.25));
    float slope = dFdy(weight);
    agrees = float(rise * slope > 0.0);
    color = vec4(weight);
}
