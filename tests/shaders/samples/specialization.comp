#version 450
// Specialisation constants stay adjustable, also where they size an array or the workgroup.
// @targets vulkan glsl450 hlsl60
// @show-all
layout(local_size_x = 4, local_size_x_id = 0) in;
layout(constant_id = 1) const int TAPS = 3;
layout(constant_id = 2) const bool NEGATE = true;
layout(constant_id = 3) const float GAIN = 0.5;

layout(binding = 0) buffer Signal { float samples[]; };

void main() {
    float window[TAPS * 2];
    for (int i = 0; i < TAPS * 2; i++)
        window[i] = samples[gl_WorkGroupSize.x + i] * GAIN;
    float picked = window[gl_LocalInvocationIndex];
    samples[gl_LocalInvocationIndex] = NEGATE ? -picked : picked;
}
