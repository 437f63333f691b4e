#version 450
// The shader runs once for each sample, and the sample masks are arrays here but scalars in HLSL.
// @samples 4
// @also glsl150 glsl330 glsl410
layout(location = 0) sample in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(uv * float(gl_SampleID + 1), gl_SampleID * gl_SampleID, 1.0);
    gl_SampleMask[0] = gl_SampleMaskIn[0] & ~(1 << (int(gl_FragCoord.x) & 3));
}
